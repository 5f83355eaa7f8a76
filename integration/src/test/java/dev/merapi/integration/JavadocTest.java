package dev.merapi.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every public member of the API has Javadoc, unless it inherits some. */
class JavadocTest {
  private final List<String> undocumented = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "annotations, dev/merapi/kernel",
    "annotations, dev/merapi/kernel/spi",
    "runtime, dev/merapi",
    "processor, dev/merapi/processor",
    "algorithms, dev/merapi/algorithms",
    "spark, dev/merapi/spark"
  })
  void everyPublicMemberIsDocumented(String module, String packagePath) throws IOException {
    Path folder = Checkout.ROOT.resolve(module + "/src/main/java/" + packagePath);
    List<Path> sources =
        Checkout.files(folder).stream().filter(file -> file.getParent().equals(folder)).toList();
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    try (StandardJavaFileManager files =
        javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      JavacTask task =
          (JavacTask)
              javac.getTask(
                  null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
      for (CompilationUnitTree unit : task.parse()) {
        unit.getTypeDecls()
            .forEach(
                type -> check(Trees.instance(task), new TreePath(new TreePath(unit), type), false));
      }
    }
    assertThat(undocumented).isEmpty();
  }

  private void check(Trees trees, TreePath path, boolean inInterface) {
    Tree member = path.getLeaf();
    ModifiersTree modifiers = modifiers(member);
    if (modifiers == null || !isVisible(modifiers.getFlags(), inInterface)) {
      return;
    }
    if (trees.getDocComment(path) == null && !modifiers.toString().contains("@Override")) {
      CompilationUnitTree unit = path.getCompilationUnit();
      long start = trees.getSourcePositions().getStartPosition(unit, member);
      undocumented.add(
          unit.getSourceFile().getName() + ":" + unit.getLineMap().getLineNumber(start));
    }
    if (member instanceof ClassTree type) {
      boolean isInterface =
          type.getKind() == Tree.Kind.INTERFACE || type.getKind() == Tree.Kind.ANNOTATION_TYPE;
      type.getMembers().forEach(inner -> check(trees, new TreePath(path, inner), isInterface));
    }
  }

  private static boolean isVisible(Set<Modifier> modifiers, boolean inInterface) {
    return inInterface
        ? !modifiers.contains(Modifier.PRIVATE)
        : modifiers.contains(Modifier.PUBLIC) || modifiers.contains(Modifier.PROTECTED);
  }

  private static ModifiersTree modifiers(Tree member) {
    if (member instanceof ClassTree type) {
      return type.getModifiers();
    } else if (member instanceof MethodTree method) {
      return method.getModifiers();
    }
    return member instanceof VariableTree field ? field.getModifiers() : null;
  }
}
