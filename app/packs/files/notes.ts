export const filesNotes = `Thunar, the file manager, opens one folder as a detailed list.

- A row is {"role": "table cell", "name": "NAME"}. Click it to select it; double-click a folder to enter it.
- Keys: F2 rename, ctrl+shift+n new folder, ctrl+c, ctrl+x and ctrl+v, ctrl+a select all, alt+Up parent folder, alt+Left back, ctrl+l type a path, ctrl+h hidden files, ctrl+r reload.
- The rename dialog selects only the part before the extension. Press ctrl+a, type the whole name, then Return.
- There is no wastebasket. shift+Delete and then Return deletes for good.
- After a rename moves a row, the tree can give other rows their old names. Press ctrl+r before the next click.
- View settings are kept by xfconf in XML under .config, which no check reads. Ask for changes to files and folders.`;
