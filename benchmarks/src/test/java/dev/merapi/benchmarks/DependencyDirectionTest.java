package dev.merapi.benchmarks;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Says what each part of Merapi may use. It is here because this module sees all the others. */
class DependencyDirectionTest {
  private static final JavaClasses MERAPI =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.merapi");

  @ParameterizedTest
  @CsvSource({
    "dev.merapi.kernel.., ''",
    "dev.merapi.translator.., dev.merapi.kernel.. org.objectweb.asm.. org.lwjgl org.lwjgl.system org.lwjgl.util.spvc org.lwjgl.util.shaderc",
    "dev.merapi.translator.ir, dev.merapi.kernel dev.merapi.translator dev.merapi.translator.input",
    "dev.merapi.processor.., dev.merapi.kernel.. dev.merapi.translator.. org.objectweb.asm.. javax.. com.sun.source.. com.google.auto.service"
  })
  void partUsesOnly(String part, String others) {
    String[] allowed =
        Stream.concat(Stream.of(part, "java..", "org.jspecify.."), Arrays.stream(others.split(" ")))
            .filter(name -> !name.isEmpty())
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(part)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(MERAPI);
  }

  @Test
  void onlyOnePackageKnowsVulkan() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.merapi.internal.vulkan..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.lwjgl.vulkan..")
        .check(MERAPI);
  }

  @Test
  void runningAStoredProgramNeedsNoCompiler() {
    noClasses()
        .that()
        .resideInAnyPackage("..translator.interpreter", "..translator.input")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..frontend..", "..passes..", "..schedule..", "org.objectweb.asm..")
        .check(MERAPI);
  }

  @Test
  void applicationsUseOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.merapi.algorithms..", "dev.merapi.samples..", "dev.merapi.benchmarks..")
        .and()
        .doNotBelongToAnyOf(Translations.class)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.merapi.internal..", "dev.merapi.translator..", "dev.merapi.kernel.spi..")
        .check(MERAPI);
  }
}
