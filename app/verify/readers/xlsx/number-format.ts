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
  // These are East Asian dates and times, which Calc saves in the US style.
  if (id >= 32 && id <= 35) return 'h:mm:ss';
  if ((id >= 27 && id <= 36) || (id >= 50 && id <= 58)) return 'm/d/yyyy';
  return BUILT_IN[id] ?? 'General';
}

/** A quoted literal, an escaped one, a currency with its locale, something with a meaning, or a bare literal. */
const TOKEN = /"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|(\[[^\]]*\]|[_*].|general|[0#?.,%;@a-z])|(.)/gis;
const LOCALE_TAG = '[$-';

/** Whether two format codes differ only in spelling: case, quoting, escaping and locale tags. */
export function sameNumberFormat(a: string, b: string): boolean {
  if (a === b) return true;
  const [left, right] = [canonical(a), canonical(b)];
  if (left === right) return true;
  // In a date of another locale, Calc writes that locale's separator as a slash.
  return a.includes(LOCALE_TAG) && b.includes(LOCALE_TAG) && withSlashes(left) === withSlashes(right);
}

/** Every literal character is escaped, and everything else is in lower case. */
function canonical(code: string): string {
  const tokens = [...(code || 'General').matchAll(TOKEN)];
  const isDate = tokens.some(([token]) => /^[dhmsy]$/i.test(token));
  const parts = tokens.map(([token, quoted, escaped, currency, symbol]) => {
    const isLiteral = symbol === undefined || (isDate && (symbol === '.' || symbol === ','));
    return isLiteral
      ? (quoted ?? escaped ?? currency ?? token).replaceAll(/./gs, '\\$&')
      : symbol.toLowerCase();
  });
  // Calc completes `0;;` with an empty section for text.
  return parts.join('').replace(/;;;$/, ';;');
}

function withSlashes(canonicalCode: string): string {
  return canonicalCode.replaceAll(/\\[.-]/g, '\\/');
}
