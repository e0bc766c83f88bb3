@echo off
rem Runs the command line on the app's own copy of Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\CLPad.exe" "%~dp0..\resources\app\dist\cli\clpad.cjs" %*
