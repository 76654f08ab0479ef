/**
 * An exponential moving average, corrected so that early points are not pulled towards zero. A gap (an update
 * in which nothing was graded) stays a gap and does not move the average.
 */
export function smooth(values: readonly (number | null)[], weight: number): (number | null)[] {
  let sum = 0;
  let mass = 0;
  return values.map((value) => {
    if (value === null) return null;
    sum = sum * weight + value;
    mass = mass * weight + 1;
    return sum / mass;
  });
}
