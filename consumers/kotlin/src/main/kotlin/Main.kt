package example

import dev.merapi.Gpu
import dev.merapi.kernel.Grid
import dev.merapi.kernel.Kernel

@Kernel(localSize = [64])
fun reverseGroups(grid: Grid, values: IntArray) {
    val shared = grid.sharedInts(64)
    shared[grid.localX()] = values[grid.x()]
    grid.barrier()
    values[grid.x()] = shared[63 - grid.localX()]
}

fun saxpy(a: Float, x: FloatArray, y: FloatArray) {
    Gpu.forEach(y.size) { i -> y[i] += a * x[i] }
}

object Kernels {
    @Kernel(localSize = [32])
    fun groupSize(grid: Grid, values: IntArray) {
        values[grid.x()] = grid.localSizeX()
    }
}

/** Prints "agrees", after a line for anything that does not. */
fun main() {
    tryIdioms()
    val y = floatArrayOf(1f)
    saxpy(2f, floatArrayOf(3f), y)
    Gpu.launch(::saxpy, 2f, floatArrayOf(3f), y)
    check(y[0] == 13f)
    val values = IntArray(128) { it }
    Gpu.launch(::reverseGroups, Grid.groups(2), values)
    check(values[64] == 127)
    check(Gpu.reduceInts(values.size, 0, { values[it] }, Int::plus) == values.sum())
    Gpu.launch(Kernels::groupSize, Grid.of(1), values)
    check(values[0] == 32) { values[0] }
    Gpu.floats(y).use { kept ->
        Gpu.forEach(kept.length()) { kept[it] += 1f }
        check(kept[0] == 14f)
    }
    Gpu.forEach(1) { print(it + 40) }
    Gpu.forEach(1) { println(" and ${y[it]}") }
    println("agrees")
}
