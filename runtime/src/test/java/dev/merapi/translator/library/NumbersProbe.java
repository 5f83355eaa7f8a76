package dev.merapi.translator.library;

import dev.merapi.*;
import dev.merapi.kernel.*;
import java.io.Serializable;

/** A temporary experiment. */
@SuppressWarnings("all")
public final class NumbersProbe {
  interface I extends Serializable {
    long f(long x, long y, int a, int b);
  }

  interface F extends Serializable {
    float f(float x, float y);
  }

  static void ti(String n, I f) {
    long[] v = {3, 5, 7};
    long[] w = {0};
    try {
      Gpu.forEach(1, i -> w[i] = f.f(v[0], v[1], (int) v[0], (int) v[1]));
    } catch (RuntimeException e) {
      System.out.println("FAIL " + n + " " + e.getMessage().substring(0, 60));
    }
  }

  static void tf(String n, F f) {
    float[] v = {3, 5, 7};
    float[] w = {0};
    try {
      Gpu.forEach(1, i -> w[i] = f.f(v[0], v[1]));
    } catch (RuntimeException e) {
      System.out.println("FAIL " + n + " " + e.getMessage().substring(0, 60));
    }
  }

  @Kernel(fastMath = true)
  static float loose(float a, float b) {
    return a / b;
  }

  static float fma(float a, float b, float c) {
    return Hardware.mulAdd(a, b, c);
  }

  static float est(float b) {
    float t = Hardware.inverseSqrt(Math.abs(b));
    return t * FloatBits.flipSign(t, b);
  }

  static float slow(float a, float b) {
    return FloatArithmetic.divide(a, b);
  }

  static float ziv(float a, float b) {
    float r = est(b);
    float q = a * r;
    float e = fma(-b, q, a);
    float lo = fma(e, r * 0.999998f, q);
    float hi = fma(e, r * 1.000002f, q);
    if (lo == hi && Math.abs(a) > 0x1p-70f && Math.abs(lo) > 0x1p-126f) return lo;
    return a / b;
  }

  static float rcp(float b) {
    float r0 = est(b);
    float r = fma(fma(-b, r0, 1), r0, r0);
    r = fma(fma(-b, r, 1), r, r);
    r = (~FloatBits.bits(b) & 0x7fffff) == 0 ? FloatBits.fromBits(FloatBits.bits(r) | 1) : r;
    return Float.isNaN(r) ? r0 : r;
  }

  static float rcpz(float b) {
    float r = est(b);
    float e = fma(-b, r, 1);
    float lo = fma(e, r * 0.999998f, r);
    float hi = fma(e, r * 1.000002f, r);
    if (lo == hi) return lo;
    return 1 / b;
  }

  static float shared(float a, float b) {
    float r = 1 / b;
    float q = a * r;
    q = fma(fma(-b, q, a), r, q);
    if (Math.abs(q) > 0x1p-48f) return q;
    return a / b;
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
        n, time(() -> Gpu.launch(NumbersProbe::bs, d, r, e, u, c, p), u.length() > 999 ? 1000 : 1));
  }

  public static void main(String[] args) {
    ti("Integer.compare(a, b)", (x, y, a, b) -> Integer.compare(a, b));
    ti("Integer.compareUnsigned(a, b)", (x, y, a, b) -> Integer.compareUnsigned(a, b));
    ti("Long.compareUnsigned(x, y)", (x, y, a, b) -> Long.compareUnsigned(x, y));
    ti("Integer.toUnsignedLong(a)", (x, y, a, b) -> Integer.toUnsignedLong(a));
    ti("Byte.toUnsignedInt((byte) a)", (x, y, a, b) -> Byte.toUnsignedInt((byte) a));
    ti("Short.toUnsignedLong((short) a)", (x, y, a, b) -> Short.toUnsignedLong((short) a));
    ti(
        "Byte.compareUnsigned((byte) a, (byte) b)",
        (x, y, a, b) -> Byte.compareUnsigned((byte) a, (byte) b));
    ti("Integer.divideUnsigned(a, b)", (x, y, a, b) -> Integer.divideUnsigned(a, b));
    ti("Integer.remainderUnsigned(a, b)", (x, y, a, b) -> Integer.remainderUnsigned(a, b));
    ti("Long.divideUnsigned(x, y)", (x, y, a, b) -> Long.divideUnsigned(x, y));
    ti("Long.remainderUnsigned(x, y)", (x, y, a, b) -> Long.remainderUnsigned(x, y));
    ti("Math.floorDiv(a, b)", (x, y, a, b) -> Math.floorDiv(a, b));
    ti("Math.floorMod(a, b)", (x, y, a, b) -> Math.floorMod(a, b));
    ti("Math.floorDiv(x, y)", (x, y, a, b) -> Math.floorDiv(x, y));
    ti("StrictMath.floorMod(x, b)", (x, y, a, b) -> StrictMath.floorMod(x, b));
    ti("a < b ? -1 : a > b ? 1 : 0", (x, y, a, b) -> a < b ? -1 : a > b ? 1 : 0);
    ti("(a > b ? 1 : 0) - (a < b ? 1 : 0)", (x, y, a, b) -> (a > b ? 1 : 0) - (a < b ? 1 : 0));
    ti("Long.compare(x, y)", (x, y, a, b) -> Long.compare(x, y));
    ti("Integer.compare(a, 0)", (x, y, a, b) -> Integer.compare(a, 0));
    ti(
        "Math.min((long) a + b, Integer.MAX_VALUE)",
        (x, y, a, b) -> Math.min((long) a + b, Integer.MAX_VALUE));
    ti("a > b ? a - b : b - a", (x, y, a, b) -> a > b ? a - b : b - a);
    ti(
        "(int) Math.max(Math.min((long) a + b, Integer.MAX_VALUE), Integer.MIN_VALUE)",
        (x, y, a, b) ->
            (int) Math.max(Math.min((long) a + b, Integer.MAX_VALUE), Integer.MIN_VALUE));
    ti(
        "Integer.compareUnsigned(a + b, a) < 0 ? -1 : a + b",
        (x, y, a, b) -> Integer.compareUnsigned(a + b, a) < 0 ? -1 : a + b);
    tf("-x", (x, y) -> -x);
    tf("Math.abs(x)", (x, y) -> Math.abs(x));
    tf("-Math.abs(x) * y", (x, y) -> -Math.abs(x) * y);
    tf("Math.min(x, y)", (x, y) -> Math.min(x, y));
    tf("Math.max(x, y)", (x, y) -> Math.max(x, y));
    tf("Math.max(x, 0f)", (x, y) -> Math.max(x, 0f));
    tf("Math.max(x, -0f)", (x, y) -> Math.max(x, -0f));
    tf("Math.min(0f, x)", (x, y) -> Math.min(0f, x));
    tf("Math.min(-0f, x)", (x, y) -> Math.min(-0f, x));
    tf("Math.min(Math.max(x, 0f), 1f)", (x, y) -> Math.min(Math.max(x, 0f), 1f));
    tf("x < y ? x : y", (x, y) -> x < y ? x : y);
    tf("x > 0 ? x : 0", (x, y) -> x > 0 ? x : 0);
    tf("StrictMath.copySign(x, y)", (x, y) -> StrictMath.copySign(x, y));
    tf("Math.signum(x)", (x, y) -> Math.signum(x));
    tf(
        "(x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0)",
        (x, y) -> (x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0));
    tf(
        "(x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0)",
        (x, y) -> (x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0));
    tf(
        "(x < 1e-10 ? 1 : 0) + (x <= 300.7 ? 2 : 0) + (x > 88.8 ? 4 : 0) + (x >= 709.9 ? 8 : 0)",
        (x, y) ->
            (x < 1e-10 ? 1 : 0) + (x <= 300.7 ? 2 : 0) + (x > 88.8 ? 4 : 0) + (x >= 709.9 ? 8 : 0));
    tf("Float.compare(x, y)", (x, y) -> Float.compare(x, y));
    tf(
        "(Float.isNaN(x) ? 1 : 0) + (Float.isInfinite(x) ? 2 : 0) + (Float.isFinite(x) ? 4 : 0)",
        (x, y) ->
            (Float.isNaN(x) ? 1 : 0) + (Float.isInfinite(x) ? 2 : 0) + (Float.isFinite(x) ? 4 : 0));
    tf("Float.floatToIntBits(x / y) >> 12", (x, y) -> Float.floatToIntBits(x / y) >> 12);
    tf("Math.ulp(x)", (x, y) -> Math.ulp(x));
    tf("Math.nextUp(x)", (x, y) -> Math.nextUp(x));
    tf("Math.nextDown(x)", (x, y) -> Math.nextDown(x));
    tf("Math.nextAfter(x, y)", (x, y) -> Math.nextAfter(x, y));
    tf("Math.getExponent(x)", (x, y) -> Math.getExponent(x));
    tf("Math.scalb(x, (int) y)", (x, y) -> Math.scalb(x, (int) y));

    F div = (x, y) -> x / y;
    F exp = (x, y) -> (float) Math.exp(x);
    b("warm", div, div, exp);
    b("warm", div, div, exp);
    b("plain", div, div, exp);
    b("loose", NumbersProbe::loose, NumbersProbe::loose, exp);
    b("rcp", div, (x, y) -> rcp(y), exp);
    b("rcpz", div, (x, y) -> rcpz(y), exp);
    b("ziv+rcp", NumbersProbe::ziv, (x, y) -> rcp(y), exp);
    b("ziv+rcpz", NumbersProbe::ziv, (x, y) -> rcpz(y), exp);
    b("nodiv", (x, y) -> x * est(y), (x, y) -> est(y), exp);
    b("noexp", div, div, (x, y) -> Hardware.exp2(x));
    l("x", (x, y) -> x);
    l("y/x", (x, y) -> y / x);
    l("x/y", (x, y) -> x / y);
    l("x/3", (x, y) -> x / 3);
    l("1/x", (x, y) -> 1 / x);
    l("loose", (x, y) -> loose(y, x));
    l("loose1", (x, y) -> loose(1, x));
    l("ziv", (x, y) -> ziv(y, x));
    l("rcp", (x, y) -> rcp(x));
    l("rcpz", (x, y) -> rcpz(x));
    l("shared", NumbersProbe::shared);
    l("rsqrt", (x, y) -> Hardware.inverseSqrt(x));
    l("sqrt", (x, y) -> (float) Math.sqrt(x));
    l("exp", exp);
    l("log", (x, y) -> (float) Math.log(x));
    l("max", (x, y) -> Math.max(x, y));
    l("f2i", (x, y) -> Float.intBitsToFloat((int) x));
    l("sin", (x, y) -> (float) Math.sin(x));
    System.out.println();
  }
}
