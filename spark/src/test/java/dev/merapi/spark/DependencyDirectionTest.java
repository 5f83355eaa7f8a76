package dev.merapi.spark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** The rule for this module, which the test of the same name in the benchmarks cannot see. */
class DependencyDirectionTest {
  @Test
  void usesOnlyThePublicApi() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.merapi.internal..", "dev.merapi.translator..", "dev.merapi.kernel.spi..")
        .check(new ClassFileImporter().importPackagesOf(ColumnKernel.class));
  }
}
