package example

import dev.merapi.{Gpu, VoidKernel}
import dev.merapi.kernel.Grid

final case class Point(x: Float, y: Float) {
  def +(other: Point): Point = Point(x + other.x, y + other.y)
}

object Tables {
  val weights: Array[Float] = Array(0.5f, 0.25f, 0.125f)
}

object Main {
  def shade(i: Int, origin: Point): Float = {
    var point = origin
    var k = 0
    while (k < i % 4) {
      point += Point(Tables.weights(k), 1f)
      k += 1
    }
    var total = 0f
    for (step <- 0 until i % 7) total += step
    for (step <- 6 to 1 by -2) total += step
    point match {
      case Point(x, y) if i % 2 == 0 => math.max(x, y) + total
      case other                     => other.copy(y = total).y
    }
  }

  def reverseGroups(grid: Grid, values: Array[Int]): Unit = {
    val shared = grid.sharedInts(64)
    shared(grid.localX()) = values(grid.x())
    grid.barrier()
    values(grid.x()) = shared(63 - grid.localX())
  }

  def main(arguments: Array[String]): Unit = {
    val shades = new Array[Float](100)
    val origin = Point(1f, 2f)
    Gpu.forEach(shades.length, i => shades(i) = shade(i, origin))
    val values = Array.range(0, 128)
    val reverse: VoidKernel.Of2[Grid, Array[Int]] = reverseGroups(_, _)
    Gpu.launch(reverse, Grid.groups(2).localSize(64), values)
    val sum = Gpu.reduceInts(values.length, 0, i => values(i), _ + _)
    val agrees = shades.indices.forall(i => shades(i) == shade(i, origin)) && values(64) == 127 && sum == values.sum
    println(if (agrees) "agrees" else "differs")
  }
}
