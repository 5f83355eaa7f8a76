package dev.merapi.benchmarks;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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

  private static final JavaClasses INTERNAL =
      MERAPI.that(resideInAnyPackage("dev.merapi.translator..", "dev.merapi.internal.."));

  @ParameterizedTest
  @CsvSource({
    "dev.merapi.kernel.., ''",
    "dev.merapi.translator.., dev.merapi.kernel.. org.objectweb.asm.. org.lwjgl org.lwjgl.system org.lwjgl.util.spvc org.lwjgl.util.shaderc",
    "dev.merapi.translator.ir.., dev.merapi.kernel dev.merapi.translator.hardware dev.merapi.translator.input",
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
  void theRuntimeUsesADeviceThroughItsInterfaces() {
    noClasses()
        .that()
        .resideInAPackage("dev.merapi.internal..")
        .and()
        .resideOutsideOfPackage("dev.merapi.internal.vulkan")
        .and()
        // One finds the devices, and the other needs only LWJGL's native library.
        .haveNameNotMatching(".*[.](Engines|JvmToolInterface)([$].*)?")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.merapi.internal.vulkan")
        .check(MERAPI);
  }

  @Test
  void internalPackagesFormNoCycles() {
    slices().matching("dev.merapi.(**)").should().beFreeOfCycles().check(INTERNAL);
  }

  @Test
  void anInternalPackageIsSmallAndDescribed() {
    Map<String, List<String>> packages =
        topLevel(INTERNAL)
            .collect(
                groupingBy(JavaClass::getPackageName, mapping(JavaClass::getSimpleName, toList())));
    assertThat(packages)
        .isNotEmpty()
        .allSatisfy(
            (name, files) ->
                assertThat(files).as(name).contains("package-info").hasSizeLessThanOrEqualTo(28));
  }

  @Test
  void noInternalClassNameIsUsedTwice() {
    assertThat(topLevel(INTERNAL).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  private static Stream<JavaClass> topLevel(JavaClasses classes) {
    // The classes that javac makes for a switch on an enum do not count as nested.
    return classes.stream().filter(type -> !type.getName().contains("$"));
  }

  @Test
  void runningAStoredProgramNeedsNoCompiler() {
    noClasses()
        .that()
        .resideInAnyPackage("..translator.interpreter", "..translator.input")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..frontend..", "..transform..", "..schedule..", "org.objectweb.asm..")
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
