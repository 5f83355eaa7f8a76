package example

import dev.merapi.Gpu
import dev.merapi.LoopBody
import kotlin.math.*

data class Point(val x: Float, val y: Float) {
    operator fun plus(other: Point) = Point(x + other.x, y + other.y)
}

enum class Mode(val gain: Float) { NEAR(1f), FAR(2f) }

sealed interface Shape {
    data class Circle(val radius: Float) : Shape
    data class Box(val width: Float, val height: Float) : Shape
    data object Empty : Shape
}

@JvmInline
value class Metres(val value: Float)

object Tables {
    val weights = floatArrayOf(0.5f, 0.25f, 0.125f)
}

class Filter(private val taps: FloatArray, private val name: String = "box") {
    lateinit var input: FloatArray
    val width get() = taps.size

    fun at(i: Int) = taps.foldIndexed(0f) { k, sum, tap -> sum + tap * input[(i + k) % input.size] } / HALF

    companion object {
        const val HALF = 2
    }
}

fun Float.squared() = this * this

fun scale(value: Float, factor: Float = 2f, bias: Float? = null) = value * factor + (bias ?: 0f)

fun twice(value: Float, step: (Float) -> Float) = step(step(value))

tailrec fun gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)

fun area(shape: Shape) = when (shape) {
    is Shape.Circle -> PI.toFloat() * shape.radius.squared()
    is Shape.Box -> shape.width * shape.height
    Shape.Empty -> 0f
}

private val out = FloatArray(64)

/** Runs a loop on the JVM and on the device, and says so if the two differ. */
private fun idiom(name: String, body: LoopBody.Of1) {
    out.fill(0f)
    out.indices.forEach(body::run)
    val expected = out.clone()
    out.fill(0f)
    try {
        Gpu.forEach(out.size, body)
        if (!out.contentEquals(expected)) println("$name: differs")
    } catch (e: RuntimeException) {
        println("$name: $e")
    }
}

private fun mapping(x: FloatArray, name: String, function: (Float) -> Float) =
    idiom(name) { i -> out[i] = function(x[i]) }

private inline fun inlineMapping(x: FloatArray, name: String, crossinline function: (Float) -> Float) =
    idiom(name) { i -> out[i] = function(x[i]) }

fun tryIdioms() {
    val x = FloatArray(out.size) { it * 0.75f - 9 }
    val keys = IntArray(out.size) { it * 7 % 11 }
    val rows = Array(out.size) { row -> FloatArray(4) { row * 0.5f + it } }
    val points = Array(out.size) { Point(x[it], 1f) }
    val shapes = Array(out.size) { listOf(Shape.Circle(x[it]), Shape.Box(2f, x[it]), Shape.Empty)[it % 3] }
    val filter = Filter(Tables.weights).apply { input = x }
    val absent: FloatArray? = x.takeIf { it.isEmpty() }
    val present: FloatArray? = x.takeIf { it.isNotEmpty() }
    val window = 3..9
    var mode = Mode.NEAR
    mode = Mode.entries[mode.ordinal + 1]

    idiom("ranges") { i ->
        var sum = 0f
        for (k in 0..<i % 4) sum += Tables.weights[k]
        for (k in 6 downTo 1 step 2) sum += k
        for (k in 0 until i step keys[i] + 1) sum += x[k]
        for (k in Tables.weights.indices.reversed()) sum = sum * 2 + k
        for ((k, weight) in Tables.weights.withIndex()) sum += k * weight
        repeat(3) { sum += it }
        out[i] = if (i in 10..20 || x[i] in -1f..1f) sum else -sum
    }
    idiom("a captured range") { i ->
        var sum = 0f
        for (k in window) sum += x[k]
        out[i] = if (i in window) sum else 0f
    }
    idiom("forEach on a range") { i ->
        var sum = 0f
        (0 until i % 5).forEach { sum += x[it] }
        out[i] = sum
    }
    idiom("sumOf on a range") { i -> out[i] = (0..i % 5).sumOf { keys[it] }.toFloat() }
    idiom("fold on a range") { i -> out[i] = (1..3).fold(0f) { sum, k -> sum + k * x[i] } }
    idiom("count on a range") { i -> out[i] = (0 until i).count { x[it] > 0 }.toFloat() }
    idiom("any on a range") { i -> out[i] = if ((2..i / 2).any { i % it == 0 }) 0f else 1f }
    idiom("maxOf on a range") { i -> out[i] = (0..i).maxOf { keys[it] }.toFloat() }
    idiom("array functions") { i -> out[i] = rows[i].sum() + rows[i].last() + rows[i].count { it > 3 } + rows[i].lastIndex }
    idiom("max of an array") { i -> out[i] = rows[i].max() + (rows[i].minOrNull() ?: 0f) + rows[i].average().toFloat() }
    idiom("maxOf an array") { i -> out[i] = rows[i].maxOf { abs(it) } + rows[i].indexOfFirst { it > 4 } + rows[i].getOrElse(i) { -1f } }
    idiom("local arrays") { i ->
        val powers = FloatArray(4) { x[i] * it }
        powers.reverse()
        out[i] = powers.reduce { a, b -> a - b }
    }
    idiom("data classes") { i ->
        val (a, b) = (points[i] + Point(1f, 2f)).copy(y = x[i])
        out[i] = if (points[i] == Point(0f, 1f)) 0f else a * b
    }
    idiom("pairs") { i ->
        val (low, high) = if (x[i] < 0) x[i] to 0f else 0f to x[i]
        out[i] = high - 2 * low
    }
    idiom("sealed classes") { i -> out[i] = area(shapes[i]) }
    idiom("value classes") { i -> out[i] = Metres(x[i]).let { it.value + 1 } }
    idiom("enums") { i ->
        out[i] = when (mode) {
            Mode.NEAR -> x[i]
            Mode.FAR -> mode.gain * x[i]
        }
    }
    idiom("entries of an enum") { i -> out[i] = Mode.entries[i % 2].gain }
    idiom("null checks") { i -> out[i] = (absent?.get(i) ?: 1f) + present!![i] + (x[i].takeIf { it > 0 } ?: 0f) }
    idiom("default arguments") { i -> out[i] = scale(x[i]) + scale(x[i], bias = 3f) }
    idiom("properties") { i -> out[i] = filter.at(i) + filter.width }
    idiom("function values") { i -> out[i] = twice(x[i]) { it * i } + twice(x[i], Float::squared) }
    idiom("local functions") { i ->
        var total = 0f
        fun add(value: Float) {
            total += value
        }
        add(x[i])
        add(1f)
        out[i] = total + gcd(i, 12)
    }
    idiom("math") { i ->
        out[i] = sqrt(abs(x[i])) + floor(x[i]) + x[i].coerceIn(-2f, 2f) + x[i].sign + x[i].roundToInt() +
            maxOf(i, 3, keys[i]) + i.coerceAtMost(7) + (-i).mod(5) + x[i].absoluteValue + i.coerceIn(window)
    }
    idiom("unsigned numbers") { i ->
        val hash = (i.toUInt() * 2654435761u) xor (i.toUInt() shr 3)
        out[i] = (hash % 100u).toFloat() + (hash.toULong() / 7uL).countOneBits() + if (hash > 5u) 1 else 0
    }
    idiom("preconditions") { i ->
        require(i >= 0) { "$i is negative" }
        check(keys[i] < 11)
        out[i] = requireNotNull(present)[i] + if (i > 99) error("Too large: $i") else 1f
    }
    idiom("an early return") { i ->
        if (x[i] < 0) return@idiom
        out[i] = x[i]
    }
    idiom("random numbers") { i -> out[i] = kotlin.random.Random(i).nextFloat() }
    mapping(x, "a serializable lambda", @JvmSerializableLambda { it + 1 })
    inlineMapping(x, "a lambda of an inline function") { it * it }
    mapping(x, "a function reference", Float::squared)
}
