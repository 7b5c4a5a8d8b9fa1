# The setup for Windows. .ci/installer defines RELEASE, PROGRAM (the folder to install), KILOBYTES and SETUP.
# /S asks nothing, and /D=FOLDER chooses the folder. The exit status is 2 if it gave up, and 3 if a file would not go.
Target amd64-unicode
RequestExecutionLevel user
SetCompressor /SOLID lzma
ManifestDPIAware true
# Half a program is no use, so a file that cannot be written is tried again or ends the setup.
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include TextFunc.nsh
!include FileFunc.nsh
!include WinVer.nsh

# cli/application/files/windows_setup.py has these two as well.
!define FILE_LIST "karmaledger-files.txt"
!define QUIT_SIGNAL "karmaledger-quit"
!define QUIT_SECONDS 20
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\karmaledger"
!define CLASSES "Software\Classes"
!define FILE_TYPE "karmaledger.campaign"
!define APP "$INSTDIR\Scripts\karmaledger-app.exe"
!define ICON "$INSTDIR\karmaledger.ico"
!define SHORTCUT "$SMPROGRAMS\karmaledger.lnk"

Name "karmaledger"
OutFile "${SETUP}"
BrandingText "karmaledger ${RELEASE}"
InstallDir "$LOCALAPPDATA\Programs\karmaledger"
InstallDirRegKey HKCU "${ENTRY}" "InstallLocation"
VIProductVersion "${RELEASE}.0"
VIAddVersionKey "ProductName" "karmaledger"
VIAddVersionKey "FileDescription" "karmaledger setup"
VIAddVersionKey "FileVersion" "${RELEASE}"
VIAddVersionKey "LegalCopyright" ""

!define MUI_ICON "${PROGRAM}/karmaledger.ico"
!define MUI_UNICON "${PROGRAM}/karmaledger.ico"
!define MUI_DIRECTORYPAGE_TEXT_TOP "Press Install. The program goes in this folder, for you alone. \
    Your campaigns and backups are kept elsewhere, and stay as they are.$\n$\n\
    If karmaledger is running, it will finish saving and quit."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "karmaledger is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu. It opens in your browser."
!define MUI_FINISHPAGE_RUN "${APP}"
!define MUI_FINISHPAGE_RUN_TEXT "Start karmaledger now"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your campaigns and backups stay as they are."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

# The folder of the copy that is being replaced or removed.
Var Old

!macro GiveUp message
    MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
    SetErrorLevel 2
    Quit
!macroend

!macro UserPath action folder
    nsExec::Exec '"${folder}\python.exe" "${folder}\user_path.py" ${action}'
    Pop $0
!macroend

!macro TellWindows
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
    ${RefreshShellIcons}
!macroend

# NSIS wants the uninstaller's functions apart, with "un." before their names.
!macro Shared un on_init
    # Sets the error flag if the program named in $0 is running. Windows lets nobody write to it then.
    Function ${un}CheckIdle
        ${If} ${FileExists} "$Old\$0"
            FileOpen $0 "$Old\$0" a
            FileClose $0
        ${EndIf}
    FunctionEnd

    # Nothing is ever killed. Servers and idle prompts see the signal and quit, and a command is left to finish.
    Function ${un}AwaitQuit
        DetailPrint "Waiting for karmaledger to quit"
        ${If} $R9 == ""
            System::Call 'kernel32::CreateMutexW(p 0, i 0, w "${QUIT_SIGNAL}") p .R9'
        ${EndIf}
        ${Do}
            ${For} $1 0 ${QUIT_SECONDS}
                ClearErrors
                StrCpy $0 "python.exe"
                Call ${un}CheckIdle
                StrCpy $0 "pythonw.exe"
                Call ${un}CheckIdle
                ${IfNot} ${Errors}
                    Return
                ${EndIf}
                Sleep 1000
            ${Next}
        ${LoopWhile} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "karmaledger is still running, so nothing has been \
            changed.$\n$\nPress Quit on its home page. If it is in a terminal window, let it finish or close the window. \
            Then press Retry.$\n$\nIf you cannot find it, press Cancel, restart the computer and try again." /SD IDCANCEL IDRETRY`
        SetErrorLevel 2
        Quit
    FunctionEnd

    # Only what is on the list goes, and a folder only once it is empty. What would not go stays on the list.
    Function ${un}RemoveOld
        Call ${un}AwaitQuit
        DetailPrint "Removing the program from $Old"
        SetDetailsPrint none
        !insertmacro UserPath remove $Old
        ${Do}
            StrCpy $4 ""
            FileOpen $1 "$Old\${FILE_LIST}" r
            ${Do}
                FileRead $1 $2
                ${TrimNewLines} $2 $2
                StrCpy $3 $2 "" -1
                ${If} $2 == ""
                    ${Break}
                ${ElseIf} $3 == "\"
                    RMDir "$Old\$2"
                ${Else}
                    Delete "$Old\$2"
                    ${If} ${FileExists} "$Old\$2"
                        StrCpy $4 "$Old\$2"
                    ${EndIf}
                ${EndIf}
            ${Loop}
            FileClose $1
            ${If} $4 == ""
                ${Break}
            ${EndIf}
            ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Another program is using $4.$\n$\nClose it, and \
                press Retry. Or press Cancel, restart the computer and try again." /SD IDCANCEL IDRETRY`
                SetErrorLevel 3
                Quit
            ${EndIf}
        ${Loop}
        Delete "$Old\uninstall.exe"
        Delete "$Old\${FILE_LIST}"
        SetDetailsPrint both
    FunctionEnd

    Function ${on_init}
        ${IfNot} ${AtLeastWin10}
            !insertmacro GiveUp "karmaledger needs Windows 10 or later."
        ${EndIf}
        System::Call 'kernel32::CreateMutexW(p 0, i 0, w "karmaledger-setup") p .r0 ?e'
        Pop $0
        ${If} $0 = 183 # ERROR_ALREADY_EXISTS
            !insertmacro GiveUp "karmaledger's setup is already open. Finish or close that one first."
        ${EndIf}
    FunctionEnd
!macroend
!insertmacro Shared "" .onInit
!insertmacro Shared un. un.onInit

Section
    ReadRegStr $Old HKCU "${ENTRY}" "InstallLocation"
    # Among someone's own files it takes a folder of its own, and so never writes over one of theirs.
    ${DoUntil} ${FileExists} "$INSTDIR\${FILE_LIST}"
        ${DirState} $INSTDIR $0
        ${If} $0 != 1
            ${Break}
        ${EndIf}
        StrCpy $INSTDIR "$INSTDIR\karmaledger program"
    ${Loop}
    ClearErrors
    CreateDirectory $INSTDIR
    GetTempFileName $0 $INSTDIR
    ${If} ${Errors}
        !insertmacro GiveUp "You cannot write in $INSTDIR, so nothing has been changed. Start the setup again, and choose another folder."
    ${EndIf}
    Delete $0

    ${If} $Old != ""
    ${AndIf} ${FileExists} "$Old\${FILE_LIST}"
        Call RemoveOld
        RMDir $Old
    ${EndIf}
    # A copy that Windows has lost track of.
    ${If} ${FileExists} "$INSTDIR\${FILE_LIST}"
        StrCpy $Old $INSTDIR
        Call RemoveOld
    ${EndIf}

    # The list and the entry come first, so that a setup which is cut short can be repeated or removed.
    SetOutPath $INSTDIR
    File "${PROGRAM}/${FILE_LIST}"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${ENTRY}" "DisplayName" "karmaledger"
    WriteRegStr HKCU "${ENTRY}" "DisplayVersion" "${RELEASE}"
    WriteRegStr HKCU "${ENTRY}" "DisplayIcon" "${ICON}"
    WriteRegStr HKCU "${ENTRY}" "InstallLocation" $INSTDIR
    WriteRegStr HKCU "${ENTRY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${ENTRY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" "EstimatedSize" ${KILOBYTES}
    WriteRegDWORD HKCU "${ENTRY}" "NoModify" 1
    WriteRegDWORD HKCU "${ENTRY}" "NoRepair" 1
    DetailPrint "Copying the program to $INSTDIR"
    SetDetailsPrint none
    File /r /x "${FILE_LIST}" "${PROGRAM}/*"
    SetDetailsPrint both

    # The program starts here. A browser that it opens does too, and would keep the program's folder from being removed.
    SetOutPath $PROFILE
    CreateShortcut "${SHORTCUT}" "${APP}" "" "${ICON}" 0 SW_SHOWNORMAL "" "Keep the books of a tabletop campaign"
    WriteRegStr HKCU "${CLASSES}\.karma" "" "${FILE_TYPE}"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "karmaledger campaign"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${ICON}"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open" "FriendlyAppName" "karmaledger"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${APP}" "%1"'
    !insertmacro UserPath add $INSTDIR
    !insertmacro TellWindows
    # Or the copy that the last page starts would quit at once.
    System::Call 'kernel32::CloseHandle(p R9)'
SectionEnd

Section Uninstall
    StrCpy $Old $INSTDIR
    Call un.RemoveOld
    RMDir $INSTDIR
    Delete "${SHORTCUT}"
    ReadRegStr $0 HKCU "${CLASSES}\.karma" ""
    ${If} $0 == "${FILE_TYPE}"
        DeleteRegValue HKCU "${CLASSES}\.karma" ""
        DeleteRegKey /ifempty HKCU "${CLASSES}\.karma"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
    DeleteRegKey HKCU "${ENTRY}"
    !insertmacro TellWindows
    System::Call 'kernel32::CloseHandle(p R9)'
SectionEnd
