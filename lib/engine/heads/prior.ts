/** No prior is so sure that the arithmetic reaches zero. */
const LEAST_CHANCE = 1e-30;

/**
 * From each later candidate's own log odds of starting a segment: the chance that each is the next to do so,
 * and the log odds that none does.
 */
export function nextHeadPrior(logOdds: number[]): { chances: number[]; endLogOdds: number } {
  let noneYet = 1;
  const chances = logOdds.map((odds) => {
    const chance = noneYet / (1 + Math.exp(-odds));
    noneYet /= 1 + Math.exp(odds);
    return Math.max(chance, LEAST_CHANCE);
  });
  const some = chances.reduce((sum, chance) => sum + chance, 0);
  return { chances, endLogOdds: Math.log(Math.max(noneYet, LEAST_CHANCE) / some) };
}
