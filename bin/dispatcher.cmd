@echo off
node "%~dp0dispatcher" %*
exit /b %errorlevel%
