import { byWord, type Category, type Operation, operationOf } from './listing';

const categoryOfBase = byWord<Category>({
  float:
    'FADD FADD32I FADD2 FMUL FMUL32I FMUL2 FFMA FFMA32I FFMA2 FMNMX FMNMX3 FSET FSETP FCMP FSWZADD ' +
    'HADD2 HMUL2 HFMA2 HMNMX2 HSET2 HSETP2 HMMA UFADD UFMUL UFFMA UFSETP',
  double: 'DADD DMUL DFMA DSETP DSET DMNMX DMMA',
  special: 'MUFU FCHK RRO',
  convert: 'F2F F2FP F2I F2IP I2F I2FP I2I I2IP FRND UI2F UI2FP UF2I UF2F UF2FP',
  global: 'LD ST LDG STG LDGSTS ATOM ATOMG RED REDG CCTL',
  local: 'LDS STS LDSM STSM ATOMS',
  private: 'LDL STL',
  constant: 'LDC LDCU ULDC',
  image: 'TEX TEXS TLD TLDS TLD4 TXD TXQ TMML SULD SUST SUATOM SURED',
  barrier: 'BAR MEMBAR FENCE ERRBAR CGAERRBAR',
  control: 'BRA BRX BRXU JMP JMX CALL CAL RET EXIT BREAK BRK BSSY BSYNC SSY SYNC PBK WARPSYNC YIELD BPT KILL',
  move: 'MOV MOV32I UMOV SEL USEL FSEL PRMT UPRMT S2R S2UR CS2R CS2UR R2UR R2P P2R BMOV SHFL VOTE VOTEU NOP DEPBAR LEPC',
});

export function sassOperation(opcode: string): Operation {
  const [base = '', ...modifiers] = opcode.split('.');
  // The compiler moves values through the multiplier when that unit is the idle one.
  const category = modifiers.includes('MOV') ? 'move' : (categoryOfBase.get(base) ?? 'integer');
  return operationOf(opcode, category, {
    double: modifiers.includes('F64') || modifiers.some((modifier) => modifier.endsWith('64H')),
    // These start the exact float, the double and the integer division sequences.
    division: base === 'FCHK' || modifiers.includes('RCP64H') || (base === 'I2F' && modifiers.includes('RP')),
  });
}
