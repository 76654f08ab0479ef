export const calcNotes = `LibreOffice Calc opens one xlsx workbook on its first sheet, with A1 selected.

- The grid is not in the accessibility tree. Select a cell or range with the Name Box: ctrl+shift+F5, type B7 or A2:C9, Return.
- Type into the selected cell and press Return, which moves down; Tab moves right. Delete clears the selection. ctrl+b, ctrl+i and ctrl+u set emphasis.
- ctrl+s saves as xlsx with no question. Nothing reaches the file until then.
- A sheet's tab is {"role": "page tab", "name": "NAME"}. To rename it, double-click it, type the name and press Return.
- Typed text that looks like a number, date or percentage becomes one. A date is read as its serial number.
- Saving rewrites the whole file, so never compare its bytes: use cells, sheet-equals and workbook-guard.`;
