; WindowsApps is on every user's PATH already, so the PATH itself is left alone.
!define CLPAD_COMMAND "$LOCALAPPDATA\Microsoft\WindowsApps\clpad.cmd"

!macro customInstall
  FileOpen $0 "${CLPAD_COMMAND}" w
  FileWrite $0 '@"$INSTDIR\bin\clpad.cmd" %*$\r$\n'
  FileClose $0
!macroend

!macro customUnInstall
  Delete "${CLPAD_COMMAND}"
!macroend
