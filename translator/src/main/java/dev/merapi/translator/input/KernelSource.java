package dev.merapi.translator.input;

/**
 * One kernel to translate. Its function takes the entry's receiver, if it has one, and then the
 * entry's arguments.
 */
public record KernelSource(MethodName entry, ClassSource classes, ClassOracle oracle) {}
