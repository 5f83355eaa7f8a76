package example

import dev.merapi.{Gpu, LoopBody}
import scala.annotation.tailrec

final case class Point(x: Float, y: Float) {
  def +(other: Point): Point = Point(x + other.x, y + other.y)
}

sealed trait Shape
final case class Circle(radius: Float) extends Shape
final case class Box(width: Float, height: Float) extends Shape
case object Empty extends Shape

final case class Metres(value: Float) extends AnyVal

trait Gain {
  def factor: Float
  def apply(value: Float): Float = factor * value
}

object Tables {
  val weights: Array[Float] = Array(0.5f, 0.25f, 0.125f)
}

object Idioms {
  implicit class Squaring(private val value: Float) extends AnyVal {
    def squared: Float = value * value
  }

  def scale(value: Float, factor: Float = 2f): Float = value * factor

  def twice(value: Float)(step: Float => Float): Float = step(step(value))

  @tailrec def gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)

  def area(shape: Shape): Float = shape match {
    case Circle(radius)     => math.Pi.toFloat * radius.squared
    case Box(width, height) => width * height
    case Empty              => 0f
  }

  private val out = new Array[Float](64)

  /** Runs a loop on the JVM and on the device, and says so if the two differ. */
  private def idiom(name: String)(body: LoopBody.Of1): Unit = {
    java.util.Arrays.fill(out, 0f)
    out.indices.foreach(body.run)
    val expected = out.clone()
    java.util.Arrays.fill(out, 0f)
    try {
      Gpu.forEach(out.length, body)
      if (!out.sameElements(expected)) println(s"$name: differs")
    } catch {
      case e: RuntimeException => println(s"$name: $e")
    }
  }

  private def mapping(x: Array[Float], name: String)(function: Float => Float): Unit =
    idiom(name)(i => out(i) = function(x(i)))

  def tryAll(): Unit = {
    val x = Array.tabulate(out.length)(_ * 0.75f - 9)
    val keys = Array.tabulate(out.length)(_ * 7 % 11)
    val rows = Array.tabulate(out.length, 4)((row, k) => row * 0.5f + k)
    val points = x.map(Point(_, 1f))
    val shapes = Array.tabulate[Shape](out.length)(i => Seq(Circle(x(i)), Box(2f, x(i)), Empty)(i % 3))
    val gain = new Gain { val factor = 3f }
    val bias = x.headOption
    val window = 3 to 9

    idiom("ranges") { i =>
      var sum = 0f
      for (k <- 0 until i % 4) sum += Tables.weights(k)
      for (k <- 6 to 1 by -2) sum += k
      for (k <- 0 until i by keys(i) + 1) sum += x(k)
      for (row <- 0 to 1; column <- 0 to 2) sum += row * column
      out(i) = sum
    }
    idiom("a guard") { i =>
      var sum = 0f
      for (k <- 0 until i if k % 3 == 0) sum += x(k)
      out(i) = sum
    }
    idiom("indices") { i =>
      var sum = 0f
      for (k <- rows(i).indices) sum += k * rows(i)(k)
      out(i) = sum
    }
    idiom("a loop over an array") { i =>
      var sum = 0f
      for (value <- rows(i)) sum += value
      out(i) = sum
    }
    idiom("a captured range") { i =>
      var sum = 0f
      for (k <- window) sum += x(k)
      out(i) = if (window.contains(i)) sum else 0f
    }
    idiom("foldLeft on a range") { i => out(i) = (1 to 3).foldLeft(0f)((sum, k) => sum + k * x(i)) }
    idiom("count on a range") { i => out(i) = (0 until i).count(x(_) > 0).toFloat }
    idiom("exists on a range") { i => out(i) = if ((2 to i / 2).exists(i % _ == 0)) 0f else 1f }
    idiom("a collection on a path not taken") { i => out(i) = if (keys(i) < 0) (0 to i).map(x(_)).sum else 1f }
    idiom("a view of a range") { i => out(i) = (0 until 4).view.map(k => rows(i)(k) * k).sum }
    idiom("an iterator") { i => out(i) = (0 until 4).iterator.map(k => rows(i)(k) * k).sum }
    idiom("foldLeft on an array") { i => out(i) = rows(i).foldLeft(0f)(_ + _) }
    idiom("sum of an array") { i => out(i) = rows(i).sum }
    idiom("max of an array") { i => out(i) = rows(i).max }
    idiom("array functions") { i => out(i) = rows(i).last + rows(i).head + rows(i).size + rows(i).count(_ > 3) }
    idiom("local arrays") { i =>
      val pair = Array(x(i), 2f)
      val zeros = new Array[Float](4)
      zeros(i % 4) = 1f
      out(i) = pair(i % 2) + zeros(1)
    }
    idiom("ofDim") { i =>
      val zeros = Array.ofDim[Float](4)
      zeros(i % 4) = 1f
      out(i) = zeros(1)
    }
    idiom("case classes") { i =>
      val Point(a, b) = (points(i) + Point(1f, 2f)).copy(y = x(i))
      out(i) = if (points(i) == Point(0f, 1f)) 0f else a * b
    }
    idiom("tuples") { i =>
      val (low, high) = if (x(i) < 0) (x(i), 0f) else (0f, x(i))
      val (quotient, rest) = (i / 3, i % 3)
      out(i) = high - 2 * low + quotient * rest
    }
    idiom("sealed traits") { i => out(i) = area(shapes(i)) }
    idiom("value classes") { i => out(i) = Metres(x(i)).value.squared }
    idiom("traits") { i => out(i) = gain(x(i)) }
    idiom("options") { i =>
      val positive = if (x(i) > 0) Some(x(i)) else None
      out(i) = positive.map(_ * 2).getOrElse(-1f) + bias.getOrElse(0f)
    }
    idiom("null checks") { i => out(i) = Option(rows(i)).fold(0f)(_(0)) + (if (x == null) 1 else 2) }
    idiom("default arguments") { i => out(i) = scale(x(i)) + scale(factor = 3f, value = x(i)) }
    idiom("function values") { i => out(i) = twice(x(i))(_ * i) + twice(x(i))(scale(_)) }
    idiom("local functions") { i =>
      var total = 0f
      def add(value: Float): Unit = total += value
      add(x(i))
      add(1f)
      out(i) = total + gcd(i, 12)
    }
    idiom("math") { i =>
      out(i) = math.sqrt(x(i).abs.toDouble).toFloat + x(i).floor + (x(i) max 0f min 2f) + x(i).round + (i min 7) + math.signum(x(i))
    }
    idiom("preconditions") { i =>
      require(i >= 0, "negative")
      assert(keys(i) < 11)
      if (i > 99) throw new IllegalArgumentException(s"Too large: $i")
      out(i) = i match {
        case 0 | 1 => 5f
        case n if n % 2 == 0 => 1f
        case _ => 2f
      }
    }
    mapping(x, "a function parameter")(_ + 1)
    mapping(x, "another function parameter")(value => value * value)
  }
}
