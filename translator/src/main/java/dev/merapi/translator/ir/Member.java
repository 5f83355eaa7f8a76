package dev.merapi.translator.ir;

/** A field or constructor, named as in a class file. */
public record Member(String owner, String name, String descriptor) {}
