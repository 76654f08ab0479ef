export const calcNotes = `LibreOffice Calc opens one xlsx workbook on its first sheet, with A1 selected. A CSV file opens behind a Text Import dialog.

- The grid is not in the accessibility tree. Select with the Name Box: ctrl+shift+F5, type B7, A2:C9 or 3:3 for a whole row, Return.
- Type into the selected cell and press Return, which moves down; Tab moves right. alt+Return in its place fills the whole selection, and adjusts a formula's references.
- Delete clears the selection, and ctrl+minus removes selected rows. ctrl+b, ctrl+i and ctrl+u set emphasis, and ctrl+shift+5 the format 0.00%.
- Open a menu with {"role": "menu", "name": "Data"}, then click an item by its name alone. Data, "Sort Ascending" sorts the table around the selected cell by that column, and keeps a header on top. Sheet has "Delete Rows" and "Insert Sheet at End...".
- A sheet's tab is {"role": "page tab", "name": "NAME"}. To rename it, double-click it, type the name and press Return.
- ctrl+s saves as xlsx with no question. Nothing reaches the file until then. For a CSV copy: ctrl+shift+s, ctrl+a, type NAME.csv, Return, and Return again for the options.
- Typed text that looks like a number, date or percentage becomes one. A date is read as its serial number.
- Saving rewrites the whole file, so never compare its bytes: use cells, sheet-equals and workbook-guard.
- The setup's workbooks hold only text and numbers. For one with formulas, write a CSV file such as /tmp/Costs.csv and convert it with the command: soffice -env:UserInstallation=file:///tmp/profile --headless --convert-to xlsx --outdir Documents /tmp/Costs.csv. Its sheet is called Costs. Without a profile of its own, the command leaves Calc's window tiny.`;
