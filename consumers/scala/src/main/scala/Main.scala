package example

import dev.merapi.{Gpu, LoopBody, VoidKernel}
import dev.merapi.kernel.Grid
import scala.util.Try

object Main {
  def reverseGroups(grid: Grid, values: Array[Int]): Unit = {
    val shared = grid.sharedInts(64)
    shared(grid.localX()) = values(grid.x())
    grid.barrier()
    values(grid.x()) = shared(63 - grid.localX())
  }

  def saxpy(a: Float, x: Array[Float], y: Array[Float]): Unit = {
    Gpu.forEach(y.length, i => y(i) += a * x(i))
  }

  lazy val scale: Float = 2f

  def refusal(body: LoopBody.Of1): String = Try(Gpu.forEach(1, body)).failed.get.getMessage

  /** Prints "agrees", after a line for anything that does not. */
  def main(arguments: Array[String]): Unit = {
    Idioms.tryAll()
    val y = Array(7f)
    saxpy(2f, Array(3f), y)
    assert(y(0) == 13f)
    val values = Array.range(0, 128)
    val reverse: VoidKernel.Of2[Grid, Array[Int]] = reverseGroups(_, _)
    Gpu.launch(reverse, Grid.groups(2).localSize(64), values)
    assert(values(64) == 127)
    assert(Gpu.reduceInts(values.length, 0, values(_), _ + _) == values.sum)
    assert(refusal(i => y(i) = scale).contains("a lazy val"))
    assert(refusal(i => y(i) = (0 to i).map(y(_)).sum).contains("Range.map cannot run"))
    Gpu.forEach(1, i => print(i + 40))
    Gpu.forEach(1, i => println(s" and ${y(i)}"))
    println("agrees")
  }
}
