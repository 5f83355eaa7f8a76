package dev.merapi.translator.library;

import dev.merapi.*;
import dev.merapi.kernel.*;
import java.io.Serializable;

/** A temporary experiment. */
@SuppressWarnings("all")
public final class NumbersProbe {

  interface I extends Serializable {
    void f(long x, long y, long[] out, int at);
  }

  interface G extends Serializable {
    void f(float x, float y, float[] out, int at);
  }

  interface F extends Serializable {
    float f(float x, float y);
  }

  static void ti(String n, I f) {
    long[] x = new long[900], y = new long[900], o = new long[32 * 900];
    try {
      Gpu.forEach(900, i -> f.f(x[i], y[i], o, 32 * i));
    } catch (RuntimeException e) {
      System.out.println("FAIL int " + n);
    }
  }

  static void tf(String n, G f) {
    float[] x = new float[6136], y = new float[6136], o = new float[32 * 6136];
    try {
      Gpu.forEach(6136, i -> f.f(x[i], y[i], o, 32 * i));
    } catch (RuntimeException e) {
      System.out.println("FAIL float " + n);
    }
  }

  static void loop(F f, FloatArray s) {
    for (@Parallel int i = 0; i < s.length(); i++) {
      float x = 0.1f + 1e-7f * i;
      float y = x;
      float sum = 0;
      for (int k = 0; k < 256; k++) {
        x += 0.005f;
        sum += f.f(x, y);
      }
      s.set(i, sum);
    }
  }

  static float cdf(F rcp, F exp, float d) {
    float k = rcp.f(1, 1 + 0.2316419f * Math.abs(d));
    float tail =
        0.39894228f
            * exp.f(-0.5f * d * d, 0)
            * k
            * (0.31938153f
                + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f))));
    return d > 0 ? 1 - tail : tail;
  }

  static void bs(F div, F rcp, F exp, FloatArray u, FloatArray c, FloatArray p) {
    for (@Parallel int i = 0; i < u.length(); i++) {
      float r = u.get(i) + 0.5f;
      float spot = 10 + 90 * r;
      float strike = 100 - 80 * r;
      float years = 1 + 9 * r;
      float spread = 0.3f * (float) Math.sqrt(years);
      float d1 = div.f((float) Math.log(div.f(spot, strike)) + 0.065f * years, spread);
      float disc = strike * exp.f(-0.02f * years, 0);
      float n1 = cdf(rcp, exp, d1);
      float n2 = cdf(rcp, exp, d1 - spread);
      c.set(i, spot * n1 - disc * n2);
      p.set(i, disc * (1 - n2) - spot * (1 - n1));
    }
  }

  static double time(Runnable r, int n) {
    long best = Long.MAX_VALUE;
    for (int i = 0; i < n; i++) {
      long s = System.nanoTime();
      r.run();
      best = Math.min(best, System.nanoTime() - s);
    }
    return best / 1e3;
  }

  static FloatArray u = Gpu.floats(Integer.getInteger("n", 1 << 24));
  static FloatArray c = Gpu.floats(u.length());
  static FloatArray p = Gpu.floats(u.length());

  static void l(String n, F f) {
    System.out.printf(
        "%s %.1f slots; ",
        n, time(() -> Gpu.launch(NumbersProbe::loop, f, c), 3) * 33.4e6 / 256 / u.length());
  }

  static void b(String n, F d, F r, F e) {
    System.out.printf(
        "bs %s %.1f us; ",
        n, time(() -> Gpu.launch(NumbersProbe::bs, d, r, e, u, c, p), u.length() > 999 ? 2000 : 1));
  }

  public static void main(String[] args) {
    if (args.length > 0) {
      ti(
          "0-0",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compare(a, b);
            if (b != 0) {}
          });
      ti(
          "1-1",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compareUnsigned(a, b);
            if (b != 0) {}
          });
      ti(
          "2-2",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Long.compareUnsigned(x, y);
            if (b != 0) {}
          });
      ti(
          "3-3",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.toUnsignedLong(a);
            if (b != 0) {}
          });
      ti(
          "4-4",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Byte.toUnsignedInt((byte) a);
            if (b != 0) {}
          });
      ti(
          "5-5",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Short.toUnsignedLong((short) a);
            if (b != 0) {}
          });
      ti(
          "6-6",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Byte.compareUnsigned((byte) a, (byte) b);
            if (b != 0) {}
          });
      ti(
          "7-7",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            if (b != 0) {
              out[at++] = Integer.divideUnsigned(a, b);
            }
          });
      ti(
          "8-8",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            if (b != 0) {
              out[at++] = Integer.remainderUnsigned(a, b);
            }
          });
      ti(
          "9-9",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            if (b != 0) {
              out[at++] = Long.divideUnsigned(x, y);
            }
          });
      ti(
          "10-10",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            if (b != 0) {
              out[at++] = Long.remainderUnsigned(x, y);
            }
          });
      ti(
          "11-11",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            if (b != 0) {
              out[at++] = Math.floorDiv(a, b);
            }
          });
      ti(
          "12-12",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            if (b != 0) {
              out[at++] = Math.floorMod(a, b);
            }
          });
      ti(
          "13-13",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            if (b != 0) {
              out[at++] = Math.floorDiv(x, y);
            }
          });
      ti(
          "14-14",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            if (b != 0) {
              out[at++] = StrictMath.floorMod(x, b);
            }
          });
      ti(
          "0-1",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compare(a, b);
            out[at++] = Integer.compareUnsigned(a, b);
            if (b != 0) {}
          });
      ti(
          "0-3",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compare(a, b);
            out[at++] = Integer.compareUnsigned(a, b);
            out[at++] = Long.compareUnsigned(x, y);
            out[at++] = Integer.toUnsignedLong(a);
            if (b != 0) {}
          });
      ti(
          "0-5",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compare(a, b);
            out[at++] = Integer.compareUnsigned(a, b);
            out[at++] = Long.compareUnsigned(x, y);
            out[at++] = Integer.toUnsignedLong(a);
            out[at++] = Byte.toUnsignedInt((byte) a);
            out[at++] = Short.toUnsignedLong((short) a);
            if (b != 0) {}
          });
      ti(
          "0-7",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compare(a, b);
            out[at++] = Integer.compareUnsigned(a, b);
            out[at++] = Long.compareUnsigned(x, y);
            out[at++] = Integer.toUnsignedLong(a);
            out[at++] = Byte.toUnsignedInt((byte) a);
            out[at++] = Short.toUnsignedLong((short) a);
            out[at++] = Byte.compareUnsigned((byte) a, (byte) b);
            if (b != 0) {
              out[at++] = Integer.divideUnsigned(a, b);
            }
          });
      ti(
          "0-9",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compare(a, b);
            out[at++] = Integer.compareUnsigned(a, b);
            out[at++] = Long.compareUnsigned(x, y);
            out[at++] = Integer.toUnsignedLong(a);
            out[at++] = Byte.toUnsignedInt((byte) a);
            out[at++] = Short.toUnsignedLong((short) a);
            out[at++] = Byte.compareUnsigned((byte) a, (byte) b);
            if (b != 0) {
              out[at++] = Integer.divideUnsigned(a, b);
              out[at++] = Integer.remainderUnsigned(a, b);
              out[at++] = Long.divideUnsigned(x, y);
            }
          });
      ti(
          "0-11",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compare(a, b);
            out[at++] = Integer.compareUnsigned(a, b);
            out[at++] = Long.compareUnsigned(x, y);
            out[at++] = Integer.toUnsignedLong(a);
            out[at++] = Byte.toUnsignedInt((byte) a);
            out[at++] = Short.toUnsignedLong((short) a);
            out[at++] = Byte.compareUnsigned((byte) a, (byte) b);
            if (b != 0) {
              out[at++] = Integer.divideUnsigned(a, b);
              out[at++] = Integer.remainderUnsigned(a, b);
              out[at++] = Long.divideUnsigned(x, y);
              out[at++] = Long.remainderUnsigned(x, y);
              out[at++] = Math.floorDiv(a, b);
            }
          });
      ti(
          "0-13",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compare(a, b);
            out[at++] = Integer.compareUnsigned(a, b);
            out[at++] = Long.compareUnsigned(x, y);
            out[at++] = Integer.toUnsignedLong(a);
            out[at++] = Byte.toUnsignedInt((byte) a);
            out[at++] = Short.toUnsignedLong((short) a);
            out[at++] = Byte.compareUnsigned((byte) a, (byte) b);
            if (b != 0) {
              out[at++] = Integer.divideUnsigned(a, b);
              out[at++] = Integer.remainderUnsigned(a, b);
              out[at++] = Long.divideUnsigned(x, y);
              out[at++] = Long.remainderUnsigned(x, y);
              out[at++] = Math.floorDiv(a, b);
              out[at++] = Math.floorMod(a, b);
              out[at++] = Math.floorDiv(x, y);
            }
          });
      ti(
          "0-14",
          (x, y, out, at) -> {
            int a = (int) x;
            int b = (int) y;
            out[at++] = Integer.compare(a, b);
            out[at++] = Integer.compareUnsigned(a, b);
            out[at++] = Long.compareUnsigned(x, y);
            out[at++] = Integer.toUnsignedLong(a);
            out[at++] = Byte.toUnsignedInt((byte) a);
            out[at++] = Short.toUnsignedLong((short) a);
            out[at++] = Byte.compareUnsigned((byte) a, (byte) b);
            if (b != 0) {
              out[at++] = Integer.divideUnsigned(a, b);
              out[at++] = Integer.remainderUnsigned(a, b);
              out[at++] = Long.divideUnsigned(x, y);
              out[at++] = Long.remainderUnsigned(x, y);
              out[at++] = Math.floorDiv(a, b);
              out[at++] = Math.floorMod(a, b);
              out[at++] = Math.floorDiv(x, y);
              out[at++] = StrictMath.floorMod(x, b);
            }
          });
      tf(
          "0-0",
          (x, y, out, at) -> {
            out[at++] = -x;
          });
      tf(
          "1-1",
          (x, y, out, at) -> {
            out[at++] = Math.abs(x);
          });
      tf(
          "2-2",
          (x, y, out, at) -> {
            out[at++] = -Math.abs(x) * y;
          });
      tf(
          "3-3",
          (x, y, out, at) -> {
            out[at++] = Math.min(x, y);
          });
      tf(
          "4-4",
          (x, y, out, at) -> {
            out[at++] = Math.max(x, y);
          });
      tf(
          "5-5",
          (x, y, out, at) -> {
            out[at++] = Math.max(x, 0f);
          });
      tf(
          "6-6",
          (x, y, out, at) -> {
            out[at++] = Math.max(x, -0f);
          });
      tf(
          "7-7",
          (x, y, out, at) -> {
            out[at++] = Math.min(0f, x);
          });
      tf(
          "8-8",
          (x, y, out, at) -> {
            out[at++] = Math.min(-0f, x);
          });
      tf(
          "9-9",
          (x, y, out, at) -> {
            out[at++] = Math.min(Math.max(x, 0f), 1f);
          });
      tf(
          "10-10",
          (x, y, out, at) -> {
            out[at++] = x < y ? x : y;
          });
      tf(
          "11-11",
          (x, y, out, at) -> {
            out[at++] = x > 0 ? x : 0;
          });
      tf(
          "12-12",
          (x, y, out, at) -> {
            out[at++] = StrictMath.copySign(x, y);
          });
      tf(
          "13-13",
          (x, y, out, at) -> {
            out[at++] = Math.signum(x);
          });
      tf(
          "14-14",
          (x, y, out, at) -> {
            out[at++] = (x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0);
          });
      tf(
          "15-15",
          (x, y, out, at) -> {
            out[at++] =
                (x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0);
          });
      tf(
          "16-16",
          (x, y, out, at) -> {
            out[at++] =
                (x < 1e-10 ? 1 : 0)
                    + (x <= 300.7 ? 2 : 0)
                    + (x > 88.8 ? 4 : 0)
                    + (x >= 709.9 ? 8 : 0);
          });
      tf(
          "17-17",
          (x, y, out, at) -> {
            out[at++] = Float.compare(x, y);
          });
      tf(
          "18-18",
          (x, y, out, at) -> {
            out[at++] =
                (Float.isNaN(x) ? 1 : 0)
                    + (Float.isInfinite(x) ? 2 : 0)
                    + (Float.isFinite(x) ? 4 : 0);
          });
      tf(
          "19-19",
          (x, y, out, at) -> {
            out[at++] = Float.floatToIntBits(x / y) >> 12;
          });
      tf(
          "20-20",
          (x, y, out, at) -> {
            out[at++] = Math.ulp(x);
          });
      tf(
          "21-21",
          (x, y, out, at) -> {
            out[at++] = Math.nextUp(x);
          });
      tf(
          "22-22",
          (x, y, out, at) -> {
            out[at++] = Math.nextDown(x);
          });
      tf(
          "23-23",
          (x, y, out, at) -> {
            out[at++] = Math.nextAfter(x, y);
          });
      tf(
          "24-24",
          (x, y, out, at) -> {
            out[at++] = Math.getExponent(x);
          });
      tf(
          "25-25",
          (x, y, out, at) -> {
            out[at++] = Math.scalb(x, (int) y);
          });
      tf(
          "0-1",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
          });
      tf(
          "0-4",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
            out[at++] = -Math.abs(x) * y;
            out[at++] = Math.min(x, y);
            out[at++] = Math.max(x, y);
          });
      tf(
          "0-7",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
            out[at++] = -Math.abs(x) * y;
            out[at++] = Math.min(x, y);
            out[at++] = Math.max(x, y);
            out[at++] = Math.max(x, 0f);
            out[at++] = Math.max(x, -0f);
            out[at++] = Math.min(0f, x);
          });
      tf(
          "0-10",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
            out[at++] = -Math.abs(x) * y;
            out[at++] = Math.min(x, y);
            out[at++] = Math.max(x, y);
            out[at++] = Math.max(x, 0f);
            out[at++] = Math.max(x, -0f);
            out[at++] = Math.min(0f, x);
            out[at++] = Math.min(-0f, x);
            out[at++] = Math.min(Math.max(x, 0f), 1f);
            out[at++] = x < y ? x : y;
          });
      tf(
          "0-13",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
            out[at++] = -Math.abs(x) * y;
            out[at++] = Math.min(x, y);
            out[at++] = Math.max(x, y);
            out[at++] = Math.max(x, 0f);
            out[at++] = Math.max(x, -0f);
            out[at++] = Math.min(0f, x);
            out[at++] = Math.min(-0f, x);
            out[at++] = Math.min(Math.max(x, 0f), 1f);
            out[at++] = x < y ? x : y;
            out[at++] = x > 0 ? x : 0;
            out[at++] = StrictMath.copySign(x, y);
            out[at++] = Math.signum(x);
          });
      tf(
          "0-16",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
            out[at++] = -Math.abs(x) * y;
            out[at++] = Math.min(x, y);
            out[at++] = Math.max(x, y);
            out[at++] = Math.max(x, 0f);
            out[at++] = Math.max(x, -0f);
            out[at++] = Math.min(0f, x);
            out[at++] = Math.min(-0f, x);
            out[at++] = Math.min(Math.max(x, 0f), 1f);
            out[at++] = x < y ? x : y;
            out[at++] = x > 0 ? x : 0;
            out[at++] = StrictMath.copySign(x, y);
            out[at++] = Math.signum(x);
            out[at++] = (x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0);
            out[at++] =
                (x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0);
            out[at++] =
                (x < 1e-10 ? 1 : 0)
                    + (x <= 300.7 ? 2 : 0)
                    + (x > 88.8 ? 4 : 0)
                    + (x >= 709.9 ? 8 : 0);
          });
      tf(
          "0-19",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
            out[at++] = -Math.abs(x) * y;
            out[at++] = Math.min(x, y);
            out[at++] = Math.max(x, y);
            out[at++] = Math.max(x, 0f);
            out[at++] = Math.max(x, -0f);
            out[at++] = Math.min(0f, x);
            out[at++] = Math.min(-0f, x);
            out[at++] = Math.min(Math.max(x, 0f), 1f);
            out[at++] = x < y ? x : y;
            out[at++] = x > 0 ? x : 0;
            out[at++] = StrictMath.copySign(x, y);
            out[at++] = Math.signum(x);
            out[at++] = (x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0);
            out[at++] =
                (x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0);
            out[at++] =
                (x < 1e-10 ? 1 : 0)
                    + (x <= 300.7 ? 2 : 0)
                    + (x > 88.8 ? 4 : 0)
                    + (x >= 709.9 ? 8 : 0);
            out[at++] = Float.compare(x, y);
            out[at++] =
                (Float.isNaN(x) ? 1 : 0)
                    + (Float.isInfinite(x) ? 2 : 0)
                    + (Float.isFinite(x) ? 4 : 0);
            out[at++] = Float.floatToIntBits(x / y) >> 12;
          });
      tf(
          "0-22",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
            out[at++] = -Math.abs(x) * y;
            out[at++] = Math.min(x, y);
            out[at++] = Math.max(x, y);
            out[at++] = Math.max(x, 0f);
            out[at++] = Math.max(x, -0f);
            out[at++] = Math.min(0f, x);
            out[at++] = Math.min(-0f, x);
            out[at++] = Math.min(Math.max(x, 0f), 1f);
            out[at++] = x < y ? x : y;
            out[at++] = x > 0 ? x : 0;
            out[at++] = StrictMath.copySign(x, y);
            out[at++] = Math.signum(x);
            out[at++] = (x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0);
            out[at++] =
                (x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0);
            out[at++] =
                (x < 1e-10 ? 1 : 0)
                    + (x <= 300.7 ? 2 : 0)
                    + (x > 88.8 ? 4 : 0)
                    + (x >= 709.9 ? 8 : 0);
            out[at++] = Float.compare(x, y);
            out[at++] =
                (Float.isNaN(x) ? 1 : 0)
                    + (Float.isInfinite(x) ? 2 : 0)
                    + (Float.isFinite(x) ? 4 : 0);
            out[at++] = Float.floatToIntBits(x / y) >> 12;
            out[at++] = Math.ulp(x);
            out[at++] = Math.nextUp(x);
            out[at++] = Math.nextDown(x);
          });
      tf(
          "0-25",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
            out[at++] = -Math.abs(x) * y;
            out[at++] = Math.min(x, y);
            out[at++] = Math.max(x, y);
            out[at++] = Math.max(x, 0f);
            out[at++] = Math.max(x, -0f);
            out[at++] = Math.min(0f, x);
            out[at++] = Math.min(-0f, x);
            out[at++] = Math.min(Math.max(x, 0f), 1f);
            out[at++] = x < y ? x : y;
            out[at++] = x > 0 ? x : 0;
            out[at++] = StrictMath.copySign(x, y);
            out[at++] = Math.signum(x);
            out[at++] = (x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0);
            out[at++] =
                (x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0);
            out[at++] =
                (x < 1e-10 ? 1 : 0)
                    + (x <= 300.7 ? 2 : 0)
                    + (x > 88.8 ? 4 : 0)
                    + (x >= 709.9 ? 8 : 0);
            out[at++] = Float.compare(x, y);
            out[at++] =
                (Float.isNaN(x) ? 1 : 0)
                    + (Float.isInfinite(x) ? 2 : 0)
                    + (Float.isFinite(x) ? 4 : 0);
            out[at++] = Float.floatToIntBits(x / y) >> 12;
            out[at++] = Math.ulp(x);
            out[at++] = Math.nextUp(x);
            out[at++] = Math.nextDown(x);
            out[at++] = Math.nextAfter(x, y);
            out[at++] = Math.getExponent(x);
            out[at++] = Math.scalb(x, (int) y);
          });
      tf(
          "0-25",
          (x, y, out, at) -> {
            out[at++] = -x;
            out[at++] = Math.abs(x);
            out[at++] = -Math.abs(x) * y;
            out[at++] = Math.min(x, y);
            out[at++] = Math.max(x, y);
            out[at++] = Math.max(x, 0f);
            out[at++] = Math.max(x, -0f);
            out[at++] = Math.min(0f, x);
            out[at++] = Math.min(-0f, x);
            out[at++] = Math.min(Math.max(x, 0f), 1f);
            out[at++] = x < y ? x : y;
            out[at++] = x > 0 ? x : 0;
            out[at++] = StrictMath.copySign(x, y);
            out[at++] = Math.signum(x);
            out[at++] = (x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0);
            out[at++] =
                (x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0);
            out[at++] =
                (x < 1e-10 ? 1 : 0)
                    + (x <= 300.7 ? 2 : 0)
                    + (x > 88.8 ? 4 : 0)
                    + (x >= 709.9 ? 8 : 0);
            out[at++] = Float.compare(x, y);
            out[at++] =
                (Float.isNaN(x) ? 1 : 0)
                    + (Float.isInfinite(x) ? 2 : 0)
                    + (Float.isFinite(x) ? 4 : 0);
            out[at++] = Float.floatToIntBits(x / y) >> 12;
            out[at++] = Math.ulp(x);
            out[at++] = Math.nextUp(x);
            out[at++] = Math.nextDown(x);
            out[at++] = Math.nextAfter(x, y);
            out[at++] = Math.getExponent(x);
            out[at++] = Math.scalb(x, (int) y);
          });
      return;
    }
    F exp = (x, y) -> (float) Math.exp(x);
    b("plain", (x, y) -> x / y, (x, y) -> x / y, exp);
    l("x/y", (x, y) -> x / y);
    l("x/3", (x, y) -> x / 3);
    l("y/x", (x, y) -> y / x);
    l("1/x", (x, y) -> 1 / x);
    System.setProperty("merapi.knob.reciprocal", "reciprocal2");
    b("rcp2", (x, y) -> x / y, (x, y) -> x / y, exp);
    l("1/x", (x, y) -> 1 / x);
    System.setProperty("merapi.knob.reciprocal", "");
    b("native", (x, y) -> x / y, (x, y) -> x / y, exp);
    System.setProperty("merapi.knob.reciprocal", "reciprocal");
    System.setProperty("merapi.knob.divide", "ziv");
    b("ziv", (x, y) -> x / y, (x, y) -> x / y, exp);
    l("y/x", (x, y) -> y / x);
    System.out.println();
  }
}
