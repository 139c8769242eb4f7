const LONGEST = 200;
const REST_OF_IT = /^(?:\]|[\p{L}\p{N}_]*["']\]|[\p{L}\p{N}_]+)/u;
const EXPRESSION = /(?<![\p{L}\p{N}_.])[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+|\[[^[\]]*\])*$/u;

/** The name, attribute or item that ends with the word or bracket at this column. */
export function expressionAt(line: string, column: number): { expression: string; start: number } | null {
  const rest = column >= 0 && REST_OF_IT.exec(line.slice(column));
  if (!rest) return null;
  const end = column + rest[0].length;
  const expression = EXPRESSION.exec(line.slice(Math.max(0, end - LONGEST), end))?.[0];
  return expression ? { expression, start: end - expression.length } : null;
}
