@echo off
rem Double-click this to open salient in a browser. Closing its window stops salient.
title Salient
"%~dp0salient.exe" serve --open || pause
