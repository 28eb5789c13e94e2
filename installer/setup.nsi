; The per-user installer and its uninstaller. package.py supplies the names that are not defined here.

; A 32-bit setup program can explain itself on 32-bit Windows, where a 64-bit one would not start.
Target x86-unicode
RequestExecutionLevel user
ManifestDPIAware true
; Not /SOLID, which unpacks everything into the temporary folder first.
SetCompressor ${COMPRESSOR}
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh
!include x64.nsh

!define PRODUCT "配网智析"
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\GridSight"
!define UNINSTALLER "卸载${PRODUCT}.exe"
!define FILES "$INSTDIR\${APP}"
!define PYTHONW "${FILES}\python\pythonw.exe"
!define START "${PYTHON_FLAGS} -m gridsight"
!define USER_FOLDER "$LOCALAPPDATA\GridSight"
!define BUILD_1809 17763

; Exit codes, after NSIS's own 1 (cancelled) and 2 (failed).
!define OLD_WINDOWS 10
!define BAD_FOLDER 11
!define IN_USE 12
!define SELFTEST_FAILED 13

Name "${PRODUCT}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\GridSight"
InstallDirRegKey HKCU "${KEY}" InstallLocation
BrandingText "${PRODUCT} ${VERSION}"

!define MUI_ICON "${PAYLOAD}/gridsight.ico"
!define MUI_UNICON "${PAYLOAD}/gridsight.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDE_PICTURE}"
!define MUI_ABORTWARNING
!define MUI_WELCOMEPAGE_TITLE "安装${PRODUCT} ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "${PRODUCT}用于台区线损、低电压、趋势关联、客户分群和水库调度分析。$\n$\n安装和使用都不需要联网，也不需要管理员权限。$\n$\n如果装过旧版本，直接安装即可，参数设置和模型都会保留。"
!insertmacro MUI_PAGE_WELCOME
!define MUI_PAGE_HEADER_SUBTEXT "一般不必修改。"
!define MUI_DIRECTORYPAGE_TEXT_TOP "程序将安装到下面的文件夹。文件夹里原有的文件不受影响，卸载时也不会删除。"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!define MUI_PAGE_HEADER_SUBTEXT "正在安装并自检，需要几分钟。"
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "安装完成"
!define MUI_FINISHPAGE_TEXT "以后可以从桌面或“开始”菜单打开${PRODUCT}。$\n$\n在程序中按 F1 查看使用说明。"
!define MUI_FINISHPAGE_RUN "${PYTHONW}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${START}"
!define MUI_FINISHPAGE_RUN_TEXT "现在打开${PRODUCT}"
!insertmacro MUI_PAGE_FINISH
!define MUI_PAGE_HEADER_TEXT "卸载${PRODUCT}"
!define MUI_PAGE_HEADER_SUBTEXT "只删除安装时放入的文件。"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "您的表格、报告和项目文件不会删除。参数设置、模型和日志保留在 ${USER_FOLDER}，重新安装后可以继续使用。"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE SimpChinese

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=${LANG_SIMPCHINESE} ProductName "${PRODUCT}"
VIAddVersionKey /LANG=${LANG_SIMPCHINESE} FileDescription "${PRODUCT}安装程序"
VIAddVersionKey /LANG=${LANG_SIMPCHINESE} FileVersion "${VERSION}"
VIAddVersionKey /LANG=${LANG_SIMPCHINESE} LegalCopyright "GridSight"

!macro Refuse CODE TEXT
  MessageBox MB_OK|MB_ICONSTOP "${TEXT}" /SD IDOK
  SetErrorLevel ${CODE}
  Abort
!macroend

; Windows will not open a loaded library for writing. The program is never ended by force: it may hold unsaved work.
!macro WaitUntilClosed FOLDER
  ${DoWhile} ${FileExists} "${FOLDER}\${APP}\python\python311.dll"
    ClearErrors
    FileOpen $1 "${FOLDER}\${APP}\python\python311.dll" a
    ${IfNot} ${Errors}
      FileClose $1
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${PRODUCT}正在运行。请保存并关闭它，再点“重试”。" /SD IDCANCEL IDRETRY`
      SetErrorLevel ${IN_USE}
      Abort "${PRODUCT}正在运行，没有做任何改动。"
    ${EndIf}
  ${Loop}
!macroend

!macro EditPath ACTION
  ExecWait '"${PYTHONW}" ${PYTHON_FLAGS} "${FILES}\user_path.py" ${ACTION} "${FILES}\bin"' $1
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro ForShortcuts DO
  !insertmacro ${DO} "$DESKTOP\${PRODUCT}.lnk"
  !insertmacro ${DO} "$SMPROGRAMS\${PRODUCT}.lnk"
  !insertmacro ${DO} "$INSTDIR\${PRODUCT}.lnk"
!macroend

!macro AddShortcut PATH
  CreateShortcut "${PATH}" "${PYTHONW}" "${START}" "${FILES}\gridsight.ico" 0 SW_SHOWNORMAL "" "台区线损和低电压分析"
!macroend

!macro RemoveShortcut PATH
  Delete "${PATH}"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
  ${OrIfNot} ${AtLeastBuild} ${BUILD_1809}
    !insertmacro Refuse ${OLD_WINDOWS} "这台电脑的 Windows 不能运行${PRODUCT}。$\n$\n需要 64 位的 Windows 10（1809 或更新版本）或 Windows 11。请升级系统，或换一台电脑安装。"
  ${EndIf}
  ; NSIS would quietly use the default folder in place of a /D= that it cannot make.
  System::Call 'kernel32::GetCommandLine() t .r0'
  ClearErrors
  ${WordFind} $0 " /D=" "E+1}" $1
  ${IfNot} ${Errors}
    StrCpy $INSTDIR $1
  ${EndIf}
  ; From a slow USB stick nothing shows for a while, so people double-click again.
  System::Call 'kernel32::CreateMutex(p 0, i 0, t "GridSightSetup") p .r0 ?e'
  Pop $0
  ${If} $0 = 183 ; ERROR_ALREADY_EXISTS
    !insertmacro Refuse ${IN_USE} "安装程序已经打开，请在那个窗口中继续。"
  ${EndIf}
FunctionEnd

; The limit on length and the semicolon, which would split the entry in PATH, are checked before anything is written.
Function CheckFolder
  StrLen $0 $INSTDIR
  ${If} $0 > ${LONGEST_FOLDER}
    !insertmacro Refuse ${BAD_FOLDER} "安装位置的路径太长，不能超过 ${LONGEST_FOLDER} 个字符。请换一个文件夹。"
  ${EndIf}
  System::Call 'shlwapi::StrChr(t d, i 0x3B) p .r0'
  ${If} $0 P<> 0
    !insertmacro Refuse ${BAD_FOLDER} "安装位置的路径不能含有分号。请换一个文件夹。"
  ${EndIf}
  ClearErrors
  CreateDirectory $INSTDIR
  GetTempFileName $0 $INSTDIR
  ${If} ${Errors}
    !insertmacro Refuse ${BAD_FOLDER} "没有权限写入 $INSTDIR。请换一个文件夹，例如 D:\GridSight。"
  ${EndIf}
  Delete $0
  RMDir $INSTDIR
  SetErrorLevel 0
FunctionEnd

; The version in $0 is removed by its own uninstaller, which alone knows its files.
Function RemoveEarlier
  ${If} $0 != ""
  ${AndIf} ${FileExists} "$0\${UNINSTALLER}"
    !insertmacro WaitUntilClosed $0
    DetailPrint "正在移除旧版本，参数设置和模型会保留…"
    ; With _?= it runs in place, so it can be waited for but cannot delete itself.
    ExecWait '"$0\${UNINSTALLER}" /S _?=$0' $1
    Delete "$0\${UNINSTALLER}"
    RMDir $0
  ${EndIf}
FunctionEnd

Function Register
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${KEY}" DisplayName "${PRODUCT}"
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" DisplayIcon "${FILES}\gridsight.ico"
  WriteRegStr HKCU "${KEY}" Publisher "GridSight"
  WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${KEY}" EstimatedSize ${SIZE_KB}
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1
FunctionEnd

; It also compiles numba's kernels for this processor, which the first analyses would otherwise wait for.
Function SelfTest
  ClearErrors
  ${GetOptions} $CMDLINE "/NOSELFTEST" $0
  ${If} ${Errors}
    DetailPrint "正在自检，并为这台电脑准备计算程序。需要一到几分钟，请稍候…"
    StrCpy $0 1
    ExecWait '"${PYTHONW}" ${START} selftest' $0
    ${If} $0 <> 0
      MessageBox MB_OK|MB_ICONEXCLAMATION "程序已安装，但自检没有通过，部分功能可能无法使用。$\n$\n请把 ${USER_FOLDER}\logs 中的文件发给技术支持。" /SD IDOK
      SetErrorLevel ${SELFTEST_FAILED}
    ${EndIf}
  ${EndIf}
FunctionEnd

Section
  Call CheckFolder ; a silent install shows no page
  ReadRegStr $0 HKCU "${KEY}" InstallLocation
  Call RemoveEarlier
  StrCpy $0 $INSTDIR
  Call RemoveEarlier

  ; Registered first, so that an interrupted install can be uninstalled.
  SetOutPath "${FILES}"
  Call Register
  DetailPrint "正在复制文件…"
  SetDetailsPrint none
  File /r "${PAYLOAD}/*"
  SetOutPath $INSTDIR
  !insertmacro ForShortcuts AddShortcut
  !insertmacro EditPath add
  SetDetailsPrint both
  Call SelfTest
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed $INSTDIR
  DetailPrint "正在删除程序文件…"
  SetDetailsPrint none
  !insertmacro EditPath remove
  !insertmacro ForShortcuts RemoveShortcut
  !include "${REMOVAL}"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir $INSTDIR
  ; Compiled kernels: numba does not notice when a kernel in another file has changed.
  RMDir /r "${USER_FOLDER}\Cache"
  DeleteRegKey HKCU "${KEY}"
  SetDetailsPrint both
SectionEnd
