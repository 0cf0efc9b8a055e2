@echo off
rem Double-click to install or upgrade sectiongate for this user, from the folder that holds this file.
rem It needs the internet, but neither Python nor administrator rights: uv fetches a Python of its own.
setlocal
set "UV_UNMANAGED_INSTALL=%LOCALAPPDATA%\sectiongate\uv"
set "UV=%UV_UNMANAGED_INSTALL%\uv.exe"
set "UV_TOOL_DIR=%LOCALAPPDATA%\sectiongate\tools"
set "UV_TOOL_BIN_DIR=%LOCALAPPDATA%\sectiongate\bin"
set "UV_PYTHON_INSTALL_DIR=%LOCALAPPDATA%\sectiongate\python"
rem Started from PowerShell 7, Windows PowerShell would load that version's modules and fail.
set "PSModulePath="

if not exist "%~dp0pyproject.toml" (
    echo This file is not in its folder. Extract the whole zip file, and double-click it there.
    pause
    exit /b 2
)

if not exist "%UV%" powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/0.13.7/install.ps1 | iex"
if not exist "%UV%" (
    echo uv could not be downloaded from astral.sh. Check the internet connection, or ask IT to allow it.
    pause
    exit /b 2
)

rem The system's certificates let this work behind a company's proxy.
"%UV%" tool install --python 3.12 --managed-python --system-certs --compile-bytecode --force --reinstall-package sectiongate "%~dp0."
if errorlevel 1 (
    echo sectiongate was not installed: see the message above. Close Revit and Dynamo, and try again.
    pause
    exit /b 2
)
"%UV%" tool update-shell

echo.
echo Dynamo package:
"%UV_TOOL_BIN_DIR%\sectiongate.exe" install dynamo
echo.
echo Revit add-in, for pyRevit:
"%UV_TOOL_BIN_DIR%\sectiongate.exe" install revit
echo.
echo The sectiongate command works in any new terminal.
pause
