/** Resolves as `promise` does, or with `undefined` once `milliseconds` have passed. */
export async function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await Promise.race([
      promise,
      new Promise<undefined>((resolve) => timer = setTimeout(resolve, milliseconds, undefined)),
    ]);
  } finally {
    clearTimeout(timer);
  }
}
