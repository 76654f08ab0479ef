/** Formats that a workbook names by number alone, as Calc spells them in US English. */
const BUILT_IN: Record<number, string> = {
  0: 'General',
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  5: '$#,##0_);($#,##0)',
  6: '$#,##0_);[Red]($#,##0)',
  7: '$#,##0.00_);($#,##0.00)',
  8: '$#,##0.00_);[Red]($#,##0.00)',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  14: 'm/d/yyyy',
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'm/d/yyyy h:mm',
  37: '#,##0_);(#,##0)',
  38: '#,##0_);[Red](#,##0)',
  39: '#,##0.00_);(#,##0.00)',
  40: '#,##0.00_);[Red](#,##0.00)',
  41: '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)',
  42: '_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)',
  43: '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)',
  44: '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
  49: '@',
};

export function builtInNumberFormat(id: number): string {
  return BUILT_IN[id] ?? `[built-in ${id}]`;
}

const TOKEN =
  /"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|(\[[^\]]*\]|[_*].|general|am\/pm|a\/p|[0#?.,%;@a-z])|(.)/gis;

/** Whether two format codes differ only in spelling: case, quoting, escaping and locale tags. */
export function sameNumberFormat(a: string, b: string): boolean {
  return a === b || canonical(a) === canonical(b);
}

function canonical(code: string): string {
  return (code || 'General').replaceAll(TOKEN, (_all, ...groups: (string | undefined)[]) => {
    const [quoted, escaped, currency, symbol, bare] = groups;
    return symbol?.toLowerCase() ?? (quoted ?? escaped ?? currency ?? bare ?? '').replaceAll(/./gs, '\\$&');
  });
}
