!include LogicLib.nsh

; WindowsApps is on every user's PATH already, so the PATH itself is left alone.
!define CLPAD_COMMAND "$LOCALAPPDATA\Microsoft\WindowsApps\clpad.cmd"

!macro customInstall
  ; cmd reads its scripts in another code page than this writes, so a user's name, which may have accents, is kept out.
  StrLen $0 $LOCALAPPDATA
  StrCpy $1 $INSTDIR $0
  ${If} $1 == $LOCALAPPDATA
    StrCpy $1 $INSTDIR "" $0
    StrCpy $1 "%LOCALAPPDATA%$1"
  ${Else}
    StrCpy $1 $INSTDIR
  ${EndIf}
  FileOpen $0 "${CLPAD_COMMAND}" w
  FileWrite $0 '@"$1\bin\clpad.cmd" %*$\r$\n'
  FileClose $0
!macroend

!macro customUnInstall
  Delete "${CLPAD_COMMAND}"
!macroend
