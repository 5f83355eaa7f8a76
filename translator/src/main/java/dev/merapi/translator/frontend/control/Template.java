package dev.merapi.translator.frontend.control;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.TemplateSlot.Cell;
import dev.merapi.translator.frontend.control.TemplateSlot.Option;
import dev.merapi.translator.frontend.flow.BasicBlock;
import dev.merapi.translator.frontend.flow.NaturalLoop;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.frontend.state.WorkBudget;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the states that meet at one point have in common. A number on which they differ, or that is
 * out of scope there, <em>varies</em>: it becomes a result of the construct, or a parameter of the
 * loop. References of different shapes become a {@link Choice}.
 *
 * <p>Objects keep their identity. Each state's objects map one to one onto those of the template,
 * so aliases stay aliases, and a loop that replaces an object needs only one.
 */
public final class Template {
  private static final int MAX_CELLS = 10_000;
  private static final int SHAPE_CHARACTERS_PER_STEP = 4;

  private final WorkBudget budget;
  private final State entry;
  private final OuterValues outer;
  private final @Nullable BasicBlock next;
  private final Set<Mutable> held;
  private final List<Cell> cells = new ArrayList<>();
  private final Map<Mutable, List<TemplateSlot>> objects = new LinkedHashMap<>();

  /** A root that has had the entry's value in every state so far has no slot. */
  private final Map<Integer, TemplateSlot> roots = new HashMap<>();

  private int stackSize;
  private final Set<String> mixedClasses = new HashSet<>();
  private boolean changed;
  private boolean isHeader;
  private final List<Array> innerLocalArrays = new ArrayList<>();
  private boolean definesNothing;

  // About the state being absorbed.
  private State state;
  private @Nullable ObjectPlaces places;

  /**
   * An empty template.
   *
   * @param entry the state before the construct
   * @param next the block at which the states meet; null inside an instruction or a condition,
   *     where no variable changes and every object may still be in use
   */
  public Template(State entry, @Nullable BasicBlock next, Machine machine) {
    this.budget = machine.budget;
    this.entry = entry;
    this.state = entry;
    this.next = next;
    this.outer = new OuterValues(entry, machine.prologue);
    this.held = next == null ? entry.heap.keySet() : entry.activation.held();
  }

  /** Declares that the construct defines no values, so that all are in scope after it. */
  void assumeInScope() {
    definesNothing = true;
  }

  /** The local arrays that were made inside the construct and are still in use after it. */
  public List<Array> innerLocalArrays() {
    return innerLocalArrays;
  }

  /** The classes of which one place holds now an object of the host and now a value. */
  public Set<String> mixedClasses() {
    return mixedClasses;
  }

  int size() {
    return cells.size();
  }

  /** Widens the template until it fits all the states, and tells whether it had to. */
  public boolean widen(List<State> states) {
    boolean widened = false;
    do {
      changed = false;
      for (State each : states) {
        absorb(each);
      }
      widened |= changed;
    } while (changed);
    return widened;
  }

  /**
   * Starts a loop's template, in which the variables that it assigns vary from the outset, and so
   * do the fields that changed when it was last translated. That spares most loops a second
   * attempt, and nested ones a number of attempts that doubles with each level.
   */
  public void startLoop(NaturalLoop loop, Map<Mutable, BitSet> changing) {
    isHeader = true;
    List<TemplateSlot> assigned = new ArrayList<>();
    for (int variable = 0; variable < entry.locals.length; variable++) {
      if (loop.assigns(variable) && isUsed(variable)) {
        TemplateSlot slot = new TemplateSlot();
        roots.put(variable, slot);
        assigned.add(slot);
      }
    }
    widen(List.of(entry));
    // An outer loop's next attempt makes its objects anew. Several of one origin tell nothing.
    Map<Object, BitSet> byOrigin = new HashMap<>();
    for (Map.Entry<Mutable, BitSet> known : changing.entrySet()) {
      Object origin = known.getKey().origin;
      byOrigin.put(origin, byOrigin.containsKey(origin) ? new BitSet() : known.getValue());
    }
    for (Map.Entry<Mutable, List<TemplateSlot>> object : objects.entrySet()) {
      BitSet fields =
          changing.getOrDefault(
              object.getKey(), byOrigin.getOrDefault(object.getKey().origin, new BitSet()));
      for (int field = fields.nextSetBit(0); field >= 0; field = fields.nextSetBit(field + 1)) {
        assigned.add(object.getValue().get(field));
      }
    }
    for (TemplateSlot slot : assigned) {
      slot.vary();
    }
  }

  /**
   * Lets all the numbers of each changing object vary, lest they be found one attempt at a time.
   */
  public void varyWholeObjects() {
    for (Map.Entry<Mutable, BitSet> object : changingFields().entrySet()) {
      if (!object.getValue().isEmpty()) {
        for (TemplateSlot field : Objects.requireNonNull(objects.get(object.getKey()))) {
          field.vary();
        }
      }
    }
  }

  /** The fields of each object whose numbers vary. */
  public Map<Mutable, BitSet> changingFields() {
    Map<Mutable, BitSet> changing = new HashMap<>();
    for (Map.Entry<Mutable, List<TemplateSlot>> object : objects.entrySet()) {
      BitSet fields = new BitSet();
      for (int field = 0; field < object.getValue().size(); field++) {
        Cell cell = object.getValue().get(field).number;
        fields.set(field, cell != null && cell.varies);
      }
      changing.put(object.getKey(), fields);
    }
    return changing;
  }

  /** The values of what varies, in a state that the template fits. */
  public List<Value> valuesIn(State fitting) {
    absorb(fitting);
    List<Value> values = new ArrayList<>();
    for (Cell cell : cells) {
      if (cell.varies) {
        values.add(cell.given != null ? cell.given : Value.zero(cell.first.type()));
      }
    }
    return values;
  }

  private boolean isUsed(int root) {
    return root >= entry.locals.length || next != null && next.isLive(root);
  }

  private void absorb(State absorbed) {
    budget.spend(absorbed.roots() + absorbed.heap.size() + cells.size());
    state = absorbed;
    stackSize = state.stack.size();
    for (Cell cell : cells) {
      cell.given = null;
    }
    boolean hasObjects = !state.heap.isEmpty();
    if (hasObjects) {
      absorbHeld();
    }
    for (int root = 0; root < state.roots(); root++) {
      JavaValue value = state.root(root);
      if (value == null || !isUsed(root)) {
        continue;
      }
      TemplateSlot slot = roots.get(root);
      if (slot == null
          && (value != entry.root(root) || hasObjects && !(value instanceof Primitive))) {
        slot = new TemplateSlot();
        roots.put(root, slot);
        changed = true;
      }
      if (slot != null) {
        absorb(slot, value);
      }
    }
  }

  private void absorbHeld() {
    Set<Mutable> reachable = new HashSet<>();
    state.reachAll(held, reachable);
    for (int root = 0; root < state.roots(); root++) {
      if (isUsed(root)) {
        state.reach(state.root(root), reachable);
      }
    }
    Owners owners = isHeader && next != null ? new Owners(state, next) : null;
    places = new ObjectPlaces(objects, state, reachable, owners);
    for (Mutable object : held) {
      if (state.heap.containsKey(object)) {
        absorbObject(object, List.of());
      }
    }
  }

  private void absorb(TemplateSlot slot, JavaValue value) {
    if (value instanceof Primitive primitive) {
      absorbNumber(slot, primitive.value());
      return;
    }
    Choice choice =
        value instanceof Choice several ? several : new Choice(List.of(Value.TRUE), List.of(value));
    budget.spend((long) choice.options().size() * (slot.options.size() + 1));
    List<Option> present = new ArrayList<>(choice.options().size());
    for (int i = 0; i < choice.options().size(); i++) {
      Option option = absorbOption(slot, choice.options().get(i));
      absorbNumber(option.guard, choice.guards().get(i));
      present.add(option);
    }
    for (Option option : slot.options) {
      if (!present.contains(option)) {
        absorbNumber(option.guard, Value.FALSE);
      }
    }
  }

  private void absorbNumber(TemplateSlot slot, Value value) {
    Cell cell = slot.number;
    if (cell == null) {
      cell = new Cell(value);
      cell.varies = !isInScope(value);
      slot.number = cell;
      cells.add(cell);
      if (cells.size() > MAX_CELLS) {
        throw new Refusal(Diagnostic.UNBOUNDED_OBJECTS);
      }
      changed = true;
    } else if (!cell.varies && !cell.first.equals(value)) {
      cell.varies = true;
      changed = true;
    }
    cell.given = value;
  }

  private Option absorbOption(TemplateSlot slot, JavaValue value) {
    JavaValue reference =
        value instanceof Mutable object ? absorbObject(object, slot.options) : value;
    Option option = optionFor(slot, reference);
    if (reference instanceof Composite composite) {
      absorbAll(option.parts, composite.parts());
    }
    if (reference instanceof Frozen frozen
        && option.sample instanceof Frozen sample
        && sample.identity() != null
        && sample.identity() != frozen.identity()) {
      option.sample = sample.anonymous();
      changed = true;
    }
    return option;
  }

  private Option optionFor(TemplateSlot slot, JavaValue reference) {
    // A shape is costly to spell out, and a slot may have hundreds of options.
    String shape = reference instanceof Composite composite ? composite.shape() : "";
    budget.spend(shape.length() / SHAPE_CHARACTERS_PER_STEP);
    for (Option option : slot.options) {
      if (option.sample == reference
          || option.shapeHash == shape.hashCode()
              && option.sample instanceof Composite sample
              && reference instanceof Composite composite
              && sample.hasShapeOf(composite)) {
        return option;
      }
    }
    if (isHeader && reference instanceof HostObject object && object.followsLinks()) {
      throw new Refusal(Diagnostic.UNBOUNDED_OBJECTS);
    }
    if (reference instanceof Array array && array.local() && !isInScope(array.value())) {
      innerLocalArrays.add(array);
    }
    for (Option other : slot.options) {
      if (other.sample instanceof Frozen != reference instanceof Frozen
          && other.sample.className().equals(reference.className())) {
        mixedClasses.add(reference.className());
      }
    }
    Option option = new Option(reference, shape.hashCode());
    slot.options.add(option);
    return option;
  }

  private void absorbAll(List<TemplateSlot> slots, List<JavaValue> values) {
    for (int i = 0; i < values.size(); i++) {
      if (i == slots.size()) {
        slots.add(new TemplateSlot());
      }
      absorb(slots.get(i), values.get(i));
    }
  }

  /** Gives the template's object that stands for one of the state's. */
  private Mutable absorbObject(Mutable object, List<Option> candidates) {
    ObjectPlaces placing = Objects.requireNonNull(places);
    Mutable target = placing.of(object);
    if (target == null) {
      budget.spend(held.contains(object) ? 1 : objects.size());
      target = held.contains(object) ? object : placing.find(object, candidates);
      placing.put(object, target);
      List<TemplateSlot> slots = objects.getOrDefault(target, new ArrayList<>());
      objects.put(target, slots);
      absorbAll(slots, state.contents(object));
    }
    return target;
  }

  private boolean isInScope(Value value) {
    return definesNothing || outer.contains(value);
  }

  /** The state after the merge, given the values of what varies. */
  public State instantiate(List<Value> varying) {
    int index = 0;
    for (Cell cell : cells) {
      cell.merged = cell.varies ? varying.get(index++) : cell.first;
    }
    State merged = new State(entry.activation, entry.locals.length, new LinkedHashMap<>());
    merged.index = entry.index;
    for (int root = 0; root < merged.locals.length + stackSize; root++) {
      TemplateSlot slot = roots.get(root);
      JavaValue value = slot == null ? entry.root(root) : slot.build();
      if (root >= merged.locals.length) {
        merged.stack.add(Objects.requireNonNull(value));
      } else if (next == null || next.isLive(root)) {
        merged.locals[root] = value;
      }
    }
    for (Map.Entry<Mutable, List<TemplateSlot>> object : objects.entrySet()) {
      merged.heap.put(object.getKey(), TemplateSlot.buildAll(object.getValue()));
    }
    return merged;
  }
}
