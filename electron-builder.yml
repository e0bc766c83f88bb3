appId: app.clpad.CLPad
productName: CLPad
copyright: Copyright © The CLPad authors
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: assets/icons
icon: assets/icons/icon.png
publish: null

# Everything but koffi is bundled into dist/, and koffi comes prebuilt.
files:
  - dist
  - docs
  - CHANGELOG.md
  - LICENSE
  - README.md
  - '!dist/{.inputs,bench}'
  - '!node_modules/koffi/{doc,lib,vendor,cnoke.cjs}'
  - '!node_modules/koffi/src/**/*.{c,cc,hh,inc,S,asm,txt}'
  - '!node_modules/@koromix/*/musl_*'
npmRebuild: false
# Drivers and compilers open bundled files by path, and cannot see inside an archive.
asar: false
electronLanguages: [en-US, en]
# Workers and the clpad command are this same executable, running as Node.
electronFuses:
  runAsNode: true
extraMetadata:
  desktopName: clpad-app.desktop
  homepage: file:///opt/CLPad/resources/app/README.md

fileAssociations:
  - ext: cl
    name: OpenCL kernel
    description: OpenCL kernel
    mimeType: text/x-opencl-src
    role: Editor

linux:
  target: [tar.gz, deb, AppImage]
  # The name clpad is the command line's.
  executableName: clpad-app
  # Paths, where the default would pass file: addresses.
  executableArgs: ['%F']
  icon: assets/icons/icon.svg
  category: Development
  synopsis: A playground for OpenCL kernels
  maintainer: The CLPad authors
  # Only Linux can associate a double extension.
  fileAssociations:
    - ext: clpad.json
      description: CLPad pad
      mimeType: application/x-clpad+json
  extraFiles:
    - { from: scripts/package/clpad-linux.sh, to: bin/clpad }
deb:
  depends: [libgtk-3-0, libnss3, libasound2t64 | libasound2, libgbm1, ocl-icd-libopencl1 | libopencl1]
  recommends: [pocl-opencl-icd | opencl-icd, oclgrind]
  fpm: [scripts/package/clpad-deb.sh=/usr/bin/clpad]

appImage:
  # The default turns Chromium's sandbox off.
  executableArgs: ['%F']

win:
  target: nsis
  extraFiles:
    - { from: scripts/package/clpad.cmd, to: bin/clpad.cmd }
nsis:
  include: scripts/package/installer.nsh

mac:
  target: dmg
  category: public.app-category.developer-tools
  extraResources:
    - { from: scripts/package/clpad-mac.sh, to: bin/clpad }
