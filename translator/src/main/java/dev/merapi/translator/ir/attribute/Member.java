package dev.merapi.translator.ir.attribute;

/** A field or constructor, named as in a class file. */
public record Member(String owner, String name, String descriptor) {}
