// A float3 takes the room of a float4, so a
// Body is 48 bytes and not 28. CLPad asks the
// device, and Buffers shows each field.
typedef struct {
  float3 position;
  float3 velocity;
  float mass;
} Body;

// A struct argument is an object in the pad.
typedef struct {
  float time_step;
  float softening;
} Physics;

// A disc with two spiral arms. It is not timed.
kernel void place(global Body *bodies, const int n) {
  int i = get_global_id(0);
  float radius = sqrt((i + 1.0f) / n);
  float angle = 5 * radius + M_PI_F * i + 0.45f * sin(i * 7.0f);
  float3 out = (float3)(cos(angle), sin(angle), 0);
  bodies[i].position = radius * out;
  bodies[i].velocity = sqrt(radius) * (float3)(-out.y, out.x, 0);
  bodies[i].mass = (1 + i % 3) / (2.0f * n);
}

// Every body pulls on every other.
kernel void advance(global const Body *bodies, global Body *moved,
                    const Physics physics, const int n) {
  Body me = bodies[get_global_id(0)];
  float3 pull = 0;
  for (int j = 0; j < n; j++) {
    float3 to = bodies[j].position - me.position;
    float nearness = rsqrt(dot(to, to) + physics.softening);
    pull += bodies[j].mass * nearness * nearness * nearness * to;
  }
  me.velocity += physics.time_step * pull;
  me.position += physics.time_step * me.velocity;
  moved[get_global_id(0)] = me;
}

// The same, written another way. It is not timed.
kernel void reference(global const Body *bodies, global Body *wanted,
                      const Physics physics, const int n) {
  int i = get_global_id(0);
  float3 at = bodies[i].position, velocity = bodies[i].velocity;
  for (int j = 0; j < n; j++) {
    float3 to = bodies[j].position - at;
    float cube = pow(dot(to, to) + physics.softening, 1.5f);
    velocity += physics.time_step * bodies[j].mass * to / cube;
  }
  wanted[i].position = at + physics.time_step * velocity;
  wanted[i].velocity = velocity;
  wanted[i].mass = bodies[i].mass;
}
