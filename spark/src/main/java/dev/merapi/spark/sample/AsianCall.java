package dev.merapi.spark.sample;

import dev.merapi.algorithms.Philox;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.io.Serializable;

/**
 * An option to buy a share at the strike, settled on its average price over some days. Its value
 * has no closed form, so it is estimated from random paths of the price.
 *
 * <p>A path's random numbers depend only on its number, and payoffs are added as integers. So the
 * total is the same however the paths are shared out.
 *
 * @param rate the risk-free interest, a year
 * @param volatility the standard deviation of the share's return over a year
 */
public record AsianCall(float spot, float strike, float rate, float volatility, int days)
    implements Serializable {
  static final int PATHS_IN_BLOCK = 256;
  static final int TICKS_IN_UNIT = 1_000_000;

  private static final float YEARS_IN_DAY = 1f / 252;
  private static final long SEED = 1;

  @Kernel
  void simulate(long[] blocks, long[] payoffs) {
    for (@Parallel int i = 0; i < blocks.length; i++) {
      payoffs[i] = blockPayoff(blocks[i]);
    }
  }

  /** Returns the total payoff of a block of paths, in ticks. */
  long blockPayoff(long block) {
    @Reduce long total = 0;
    for (@Parallel int path = 0; path < PATHS_IN_BLOCK; path++) {
      total += (long) (payoff(new Philox(SEED, block * PATHS_IN_BLOCK + path)) * TICKS_IN_UNIT);
    }
    return total;
  }

  /** Takes Milstein's steps. They need no Math.exp, whose last bit may vary with the device. */
  private float payoff(Philox random) {
    float drift = (rate - volatility * volatility / 2) * YEARS_IN_DAY;
    float spread = volatility * (float) Math.sqrt(YEARS_IN_DAY);
    float price = spot;
    float sum = 0;
    for (int day = 0; day < days; day++) {
      float shock = spread * random.nextGaussianFloat();
      price += price * (drift + shock + shock * shock / 2);
      sum += price;
    }
    return Math.max(sum / days - strike, 0);
  }

  /** Returns what one unit, paid on the last day, is worth today. */
  double discount() {
    return StrictMath.exp(-rate * days * YEARS_IN_DAY);
  }
}
