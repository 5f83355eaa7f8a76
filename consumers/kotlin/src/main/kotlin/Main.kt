package example

import dev.merapi.Gpu
import dev.merapi.kernel.Grid
import dev.merapi.kernel.Kernel

data class Point(val x: Float, val y: Float) {
    operator fun plus(other: Point) = Point(x + other.x, y + other.y)
}

enum class Mode { NEAR, FAR }

object Tables {
    val weights = floatArrayOf(0.5f, 0.25f, 0.125f)
}

fun shade(i: Int, origin: Point, mode: Mode, bias: Float? = null): Float {
    var point = origin
    for (k in 0 until i % 4) point += Point(Tables.weights[k], 1f)
    for (k in 6 downTo 1 step 2) point = point.copy(y = point.y + k)
    for (weight in Tables.weights) point += Point(weight, 0f)
    val (x, y) = point
    val base = when (mode) {
        Mode.NEAR -> x
        Mode.FAR -> if (i in 10..20) y else -y
    }
    return base.coerceIn(-15f, 15f) + (bias ?: 0f)
}

@Kernel(localSize = [64])
fun reverseGroups(grid: Grid, values: IntArray) {
    val shared = grid.sharedInts(64)
    shared[grid.localX()] = values[grid.x()]
    grid.barrier()
    values[grid.x()] = shared[63 - grid.localX()]
}

fun main() {
    val shades = FloatArray(100)
    val origin = Point(1f, 2f)
    var mode = Mode.NEAR
    mode = Mode.values()[mode.ordinal + 1]
    Gpu.forEach(shades.size) { i -> shades[i] = shade(i, origin, mode) }
    val values = IntArray(128) { it }
    Gpu.launch(::reverseGroups, Grid.groups(2), values)
    val sum = Gpu.reduceInts(values.size, 0, { i -> values[i] }, { a, b -> a + b })
    val agrees = shades.indices.all { shades[it] == shade(it, origin, mode) } && values[64] == 127 && sum == values.sum()
    println(if (agrees) "agrees" else "differs")
}
