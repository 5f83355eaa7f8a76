package dev.merapi.internal.residency;

/** A view of part of a plain or temporary array, which exists only inside a launch. */
record Slice(Object whole, int offset, int length) {}
