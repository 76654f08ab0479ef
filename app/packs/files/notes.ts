export const filesNotes = `Thunar, the file manager, opens one folder as a detailed list that shows names and sizes, and no dates.

- A row is {"role": "table cell", "name": "NAME"}. Click it to select it, and press shift+Down to add the next. Double-click a folder to enter it, or a text file to open it in Mousepad.
- Keys: F2 rename, ctrl+shift+n new folder, ctrl+c, ctrl+x and ctrl+v, ctrl+a select all, alt+Up parent folder, alt+Left back, ctrl+l type a path, ctrl+h hidden files, ctrl+r reload.
- Open a menu with {"role": "menu", "name": "Edit"}, then click an item by its name alone. File has "Create Folder...". Edit has "Select by Pattern..." (type *.txt and Return), "Invert Selection", "Duplicate", "Make Link" and "Rename...".
- The rename dialog selects only the part before the extension. Press ctrl+a, type the whole name, then Return.
- After a rename moves a row, the tree can give other rows their old names. Press ctrl+r before the next click.
- There is no wastebasket. shift+Delete and then Return deletes for good.
- alt+Return opens a file's properties. For a script, the page tab "Permissions" has the check box "Allow this file to run as a program". The setup's files have mode 644, and its folders 755.
- View settings are kept in XML under .config, which no built-in check parses. Ask for changes to files and folders.`;
