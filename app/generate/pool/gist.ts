/** An instruction, parted into what it asks for and the things that it asks it of. */
export interface Gist {
  /** The goal, with one placeholder for every argument. Instances of a family share it. */
  wording: string;
  /** Quoted text, file names, paths, cell addresses and numbers, in lower case. Paraphrases share them. */
  values: string[];
  /** For each of `CHOICES`, a bit for each alternative that the wording names. */
  choices: number[];
}

const VALUE =
  /"([^"]+)"|“([^”]+)”|`([^`]+)`|(?<![\p{L}\p{N}])['‘]([^'‘’]+)['’](?![\p{L}\p{N}])|([\p{L}\p{N}_~/][\p{L}\p{N}_~/.:@-]*)/gu;
const LITERAL = /\p{N}|\p{L}\.\p{L}{2}|^[~/]./u;
/** Holds a value's place until sentences have been told apart, since a value may hold a full stop. */
const MARK = /\uE000(\d+)\uE001/g;

/** A sentence that only says what to leave alone does not make another task. */
const ASIDE =
  /\b(leave|keep) \S+( \S+)? (alone|untouched|unchanged|as it is|where it is)\.$|\b(do not|don't|no need to) (touch|change|edit|modify) \S+( \S+)?\.$|^(the \S+ )?\S+ must stay (as it is|the same)\.$|^nothing should happen to/i;

/** Alternatives that a sentence embedding puts side by side, although they ask for different things. */
const CHOICES = [
  [/\b(enabled?|(turn\w*|switch\w*)\b.* on|be on)\b/, /\b(disabled?|off)\b/],
  [
    /\b(copy(?! behind)|duplicate)\b/,
    /\b(move|cut|relocate)\b/,
    /\b(delete|remove|erase|clear|wipe)\b/,
    /\brename\b/,
    /\b(create|add|append|insert)\b/,
    /\b(overwrite|replace|substitute|clear)\b/,
    /\b(bold|italic|underlin)/,
  ],
  [/\b(sum|total)\b/, /\b(average|mean)\b/, /\b(max|maximum|largest)\b/, /\b(min|minimum|smallest)\b/],
  // One goal, or a chain of them.
  [/^(?!.*[.?] (then|after that|next)\b)/, /[.?] (then|after that|next)\b/],
  [/\bbold/, /\bitalic/, /\bunderlin/, /\bstrike/],
  [/\b(ascending|a to z)\b/, /\b(descending|z to a)\b/],
  [/\b(increase|raise|larger|bigger)\b/, /\b(decrease|reduce|smaller)\b/],
  [/\b(show|unhide)\b/, /\bhide\b/],
  [/\bupper ?case\b/, /\blower ?case\b/],
  [/\b(first|top)\b/, /\b(last|bottom)\b/],
  [/\bleft\b/, /\bright\b/],
  [/\brows?\b/, /\bcolumns?\b/],
];

export function gistOf(instruction: string): Gist {
  const found: string[] = [];
  const hold = (value: string) => `\uE000${found.push(value.trim().toLowerCase()) - 1}\uE001`;
  const marked = instruction
    .normalize('NFKC')
    .replaceAll(/[\s\uE000\uE001]+/g, ' ')
    .replaceAll(VALUE, (whole, ...groups: (string | undefined)[]) => {
      const quoted = groups.slice(0, 4).find((group) => group !== undefined);
      if (quoted !== undefined) return hold(quoted);
      const bare = whole.replace(/(?<![.:-])[.:-]+$/, '');
      return LITERAL.test(bare) ? hold(bare) + whole.slice(bare.length) : whole;
    });
  const sentences = marked.trim().split(/(?<=[.?!]) /);
  const goals = sentences.filter((sentence) => !ASIDE.test(sentence) || / (and|but|then) /i.test(sentence));
  const goal = (goals.length > 0 ? goals : sentences).join(' ');
  const wording = goal.replaceAll(MARK, 'X').toLowerCase();
  return {
    wording,
    values: [...new Set([...goal.matchAll(MARK)].map(([, index]) => found[Number(index)] ?? ''))].toSorted(),
    choices: CHOICES.map((patterns) =>
      patterns.reduce((bits, pattern, bit) => bits | (Number(pattern.test(wording)) << bit), 0),
    ),
  };
}

/** Equal for instructions that differ only in case, spacing, quotation marks or what they say to leave alone. */
export function keyOf({ wording, values }: Gist): string {
  return JSON.stringify([wording, values]);
}

/** Whether two instructions choose differently, as "turn on" and "turn off" do. */
export function contradict(a: Gist, b: Gist): boolean {
  return a.choices.some((bits, index) => {
    const others = b.choices[index] ?? 0;
    return bits !== 0 && others !== 0 && (bits & others) === 0;
  });
}
