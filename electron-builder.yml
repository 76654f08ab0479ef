# Makes an unpacked, unsigned application in release/. It has not been built or run yet.
# Run `npm start` once first, so that dist/renderer is current; then `npx electron-builder`.
appId: app.proofdesk
productName: Proofdesk
directories:
  output: release
files:
  - app/**
  - electron/**
  - native/**
  - dist/renderer/**
  - '!**/*.test.ts'
  - '!app/testing/**'
  - '!native/trainer/tests/**'
  - '!**/{__pycache__,.mypy_cache,.ruff_cache,.pytest_cache}/**'
# Python reads native/trainer, and it cannot look inside an archive.
asar: false
# The native modules use Node-API, so they need no rebuild for Electron.
npmRebuild: false
linux:
  target: dir
  category: Development
mac:
  target: dir
  identity: null
win:
  target: dir
