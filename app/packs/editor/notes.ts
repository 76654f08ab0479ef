export const editorNotes = `Mousepad, a plain text editor, opens one UTF-8 file with the caret at its start.

- Keys: ctrl+s save, ctrl+shift+s save as, ctrl+Home and ctrl+End, Home and End, shift with a movement to select, ctrl+f find, ctrl+r replace. Nothing reaches the file until it is saved.
- ctrl+End in a file that ends with a newline lands on an empty last line. From the start of a line, shift+Down selects all of it.
- Replace: ctrl+r, type the text, Tab, type its replacement, click the check box "Replace all in:", click the push button "Replace All", Escape. The search ignores case and matches inside words.
- In Save As, press ctrl+a before typing the name, or the old extension stays.
- Open a menu with {"role": "menu", "name": "Document"}, then click an item by its name alone. Toggles show no state in the tree. Edit has "Delete Line", "Duplicate Line / Selection", "Increase Indent", "Convert" and "Preferences...".
- Text checks do not see line ends or a byte order mark, so do not ask for those to change.
- Settings are in the INI file .config/glib-2.0/settings/keyfile, where a key is absent until it is changed: give its default as \`unset\`. A number is stored bare, and a string in single quotes. Section org/xfce/mousepad/preferences/view has word-wrap and auto-indent (Document menu), insert-spaces (Document, Tab Size) and show-line-numbers (View menu), all false at first, and tab-width, 8 at first.
- The editor writes some keys by itself. A settings-guard must free org/xfce/mousepad/state/application/*, org/xfce/mousepad/state/search/* and org/xfce/mousepad/state/window/*.`;
