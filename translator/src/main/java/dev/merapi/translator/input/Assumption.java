package dev.merapi.translator.input;

import java.util.List;

/**
 * An answer of the {@link ClassOracle} that a program depends on. The program serves a launch only
 * if every object at the path is null or has one of these classes.
 */
public record Assumption(AccessPath path, List<ActualClass> classes) {}
