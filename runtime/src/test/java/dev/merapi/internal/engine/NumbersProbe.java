package dev.merapi.internal.engine;

import dev.merapi.kernel.*;
import dev.merapi.translator.*;
import dev.merapi.translator.input.*;
import dev.merapi.translator.ir.*;
import dev.merapi.translator.passes.*;
import dev.merapi.translator.program.*;
import dev.merapi.translator.spirv.Outliner;
import java.util.*;
import java.util.stream.*;

/** A temporary experiment: shrinks a shader that the driver cannot compile. */
@SuppressWarnings("all")
public final class NumbersProbe {
  static void ki(int n, long[] xs, long[] ys, long[] out) {
    for (@Parallel int i = 0; i < n; i++) {
      long x = xs[i], y = ys[i];
      int at = 32 * i;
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
    }
  }

  static void kf(int n, float[] xs, float[] ys, float[] out) {
    for (@Parallel int i = 0; i < n; i++) {
      float x = xs[i], y = ys[i];
      int at = 32 * i;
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
      out[at++] = (x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0);
      out[at++] =
          (x < 1e-10 ? 1 : 0) + (x <= 300.7 ? 2 : 0) + (x > 88.8 ? 4 : 0) + (x >= 709.9 ? 8 : 0);
      out[at++] = Float.compare(x, y);
      out[at++] =
          (Float.isNaN(x) ? 1 : 0) + (Float.isInfinite(x) ? 2 : 0) + (Float.isFinite(x) ? 4 : 0);
      out[at++] = Float.floatToIntBits(x / y) >> 12;
    }
  }

  static Engine engine = Engine.all().get(0);

  static boolean fails(Function f, int k) {
    Shader s;
    try {
      s = Outliner.outline(f, engine.target(), List.of(), Map.of()).shaders().get(k);
      s.code();
    } catch (RuntimeException e) {
      return false;
    }
    if (Boolean.getBoolean("fake")) return f.toString().contains("unsigned_div");
    try {
      engine.context().pipelines.compile(s, new long[64], false);
      return false;
    } catch (dev.merapi.GpuException e) {
      return true;
    }
  }

  static List<Instruction> dispatches(Function f) {
    return f.body().flatten().stream().filter(i -> i.opcode() == Opcode.DISPATCH).toList();
  }

  static Function drop(Function f, Set<Instruction> gone, int side) {
    return DeadCode.remove(
        new Rewriter() {
          @Override
          protected void rewrite(Instruction i) {
            if (!gone.contains(i)) {
              copy(i);
              return;
            }
            if (i.opcode() == Opcode.IF) {
              bind(i.results(), inline(i.regions().get(side), List.of()));
              return;
            }
            for (Value r : i.results()) {
              Value v = null;
              if (side == 0)
                for (Value o : i.operands())
                  if (v == null && o.type() == r.type() && !o.isConstant()) v = map(o);
              if (v == null) {
                v = builder.emit(Opcode.LOCAL_ID, 0, Type.I32);
                v =
                    r.type() == Type.BOOL
                        ? builder.lt(v, Value.of(7))
                        : builder.convert(v, r.type());
              }
              bind(r, v);
            }
          }
        }.run(f));
  }

  static int size(Function f, int k) {
    var d = dispatches(f);
    return d.size() <= k ? 1 << 30 : d.get(k).body().flatten().size();
  }

  public static void main(String[] a) {
    long end = System.nanoTime() + 11_000_000_000L;
    engine.quirks(EnumSet.allOf(Quirk.class));
    var source =
        new KernelSource(
            new MethodName(
                "dev/merapi/internal/engine/NumbersProbe",
                a[0],
                a[0].equals("ki") ? "(I[J[J[J)V" : "(I[F[F[F)V"),
            ClassSource.of(null),
            ClassOracle.UNKNOWN);
    Function f =
        DeadCode.remove(
            dev.merapi.translator.schedule.Scheduler.run(
                Passes.run(
                    dev.merapi.translator.frontend.Frontend.read(source, engine.target())
                        .function(),
                    engine.target(),
                    TranslationObserver.NONE),
                engine.target(),
                TranslationObserver.NONE));
    int found = -1;
    for (int i = 0; i < dispatches(f).size(); i++) {
      boolean bad = fails(f, i);
      System.out.println("shader " + i + " size " + size(f, i) + " fails " + bad);
      if (bad && found < 0) found = i;
    }
    if (found < 0) return;
    int k = found;
    for (int round = 0; round < 4; round++)
      for (int chunk = round == 0 ? 8 : round == 1 ? 16 : 1; chunk > 0; chunk /= 2)
        while (System.nanoTime() < end) {
          Function g = f;
          int c = chunk;
          boolean first = round == 0;
          int now = size(g, k);
          var all =
              dispatches(g).get(k).body().flatten().stream()
                  .filter(
                      i ->
                          !i.opcode().isTerminator()
                              && (i.regions().isEmpty() || i.opcode() == Opcode.IF)
                              && (!first || i.results().isEmpty())
                              && i.results().stream().noneMatch(r -> r.type().isReference()))
                  .toList();
          var better =
              IntStream.range(0, 2 * ((all.size() + c - 1) / c))
                  .parallel()
                  .mapToObj(
                      j -> {
                        try {
                          if (System.nanoTime() > end) return null;
                          Function h =
                              drop(
                                  g,
                                  new HashSet<>(
                                      all.subList(j / 2 * c, Math.min(all.size(), j / 2 * c + c))),
                                  j % 2);
                          return size(h, k) < now && fails(h, k) ? h : null;
                        } catch (RuntimeException e) {
                          return null;
                        }
                      })
                  .filter(Objects::nonNull)
                  .findAny();
          if (better.isEmpty()) break;
          f = better.get();
        }
    System.out.println("size " + size(f, k));
    dispatches(f).get(k).toString().lines().limit(90).forEach(System.out::println);
    Runtime.getRuntime().halt(0);
  }
}
