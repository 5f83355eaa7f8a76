package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpISub;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalNot;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpUGreaterThanEqual;

import dev.merapi.translator.analysis.cost.Costs;
import dev.merapi.translator.backend.spirv.module.Exits;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.program.Abi;
import dev.merapi.translator.program.FaultSite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Emits the places where one function gives up: checks, polls of the stop word, and calls that did.
 * Sites are numbered within the function, and a caller adds its own base to the number.
 */
final class FaultEmitter {
  /** Past this many sites, further calls of a function share the stack traces of an earlier one. */
  private static final int MAX_DISTINCT_SITES = 4096;

  private final ModuleBuilder module;
  private final StatusEmitter status;
  private final Votes votes;
  private final FunctionBuilder code;
  private final Values values;
  private final Exits exits;
  private final List<FaultSite> sites = new ArrayList<>();
  private final Map<FaultEmitter, Integer> calleeBases = new HashMap<>();

  FaultEmitter(ShaderEmitter shader, FunctionBuilder code, Values values, Exits exits) {
    this.code = code;
    this.values = values;
    this.exits = exits;
    module = shader.module;
    status = shader.status;
    votes = shader.votes;
  }

  List<FaultSite> sites() {
    return Collections.unmodifiableList(sites);
  }

  /** Returns what the site variable holds for the new site. */
  int add(FaultSite site) {
    sites.add(site);
    return sites.size();
  }

  void check(Ops.Check check) {
    Fault fault = check.fault();
    Value condition = check.condition();
    if (condition.is(0)) {
      fail(fault, check.position(), check.arguments());
    } else {
      int failed = code.beginIf(code.test(SpvOpLogicalNot, values.id(condition)));
      fail(fault, check.position(), check.arguments());
      code.endIf(failed);
    }
  }

  void checkIndex(Ops.CheckIndex check) {
    int index = values.id(check.index());
    int failed = code.beginIf(code.test(SpvOpUGreaterThanEqual, index, values.id(check.length())));
    fail(Fault.INDEX, check.position(), check.operands());
    code.endIf(failed);
  }

  private void fail(Fault fault, Position position, List<Value> operands) {
    if (operands.size() > Abi.MAX_FAULT_OPERANDS) {
      fail(new Fault(fault.exception(), null, ""), position, List.of());
      return;
    }
    for (int i = 0; i < operands.size(); i++) {
      code.effect(SpvOpStore, status.operand(i), rawBits(operands.get(i)));
    }
    blame(new FaultSite(FaultSite.Cause.CHECK, fault, position));
    exits.giveUp();
  }

  private int rawBits(Value value) {
    int wide = module.intType(Long.SIZE);
    int id = values.id(value);
    return switch (value.type().kind()) {
      case BOOL -> code.select(wide, id, module.longConstant(1), module.longConstant(0));
      case I64 -> id;
      case F64 -> code.value(SpvOpBitcast, wide, id);
      case F32 -> code.value(SpvOpUConvert, wide, code.integer(SpvOpBitcast, id));
      default -> code.value(SpvOpUConvert, wide, id);
    };
  }

  private void blame(FaultSite site) {
    code.effect(SpvOpStore, status.site(), module.intConstant(add(site)));
  }

  /** Gives up if the function that was just called did. */
  void afterCall(FaultEmitter callee, Position position) {
    if (callee.sites.isEmpty()) {
      return;
    }

    Integer base = calleeBases.get(callee);
    if (base == null || sites.size() < MAX_DISTINCT_SITES) {
      base = sites.size();
      calleeBases.put(callee, base);
      for (FaultSite site : callee.sites) {
        sites.add(new FaultSite(site.cause(), site.fault(), calledFrom(site.position(), position)));
      }
    }
    int site = status.loadSite(code);
    int failed = code.beginIf(code.isNotZero(site));
    code.effect(SpvOpStore, status.site(), code.withConstant(SpvOpIAdd, site, base));
    exits.giveUp();
    code.endIf(failed);
  }

  private static Position calledFrom(Position inner, Position call) {
    Position caller = inner.caller() == null ? call : calledFrom(inner.caller(), call);
    return new Position(
        inner.className(), inner.method(), inner.file(), inner.line(), inner.fastMath(), caller);
  }

  /**
   * Counts {@code work} instructions as done, and polls if that is due.
   *
   * @param wholeGroup whether the loop has barriers, so that its group must stop together
   */
  void spend(int work, boolean wholeGroup, Position position) {
    int fuel = status.fuel(wholeGroup);
    int left = code.integer(SpvOpISub, code.integer(SpvOpLoad, fuel), work);
    code.effect(SpvOpStore, fuel, left);
    int due = code.beginIf(code.test(SpvOpSLessThan, left, module.intConstant(0)));
    code.effect(SpvOpStore, fuel, module.intConstant(Costs.POLL_INTERVAL));
    poll(wholeGroup, position);
    code.endIf(due);
  }

  /** Gives up if the stop word is set. */
  void poll(boolean wholeGroup, Position position) {

    int stopped = code.beginIf(status.shouldStop(code, true));
    blame(new FaultSite(FaultSite.Cause.STOPPED, null, position));
    if (!wholeGroup) {
      exits.giveUp();
    }
    code.endIf(stopped);
    if (wholeGroup) {
      leaveTogether(false);
    }
  }

  /** A barrier, after which the whole group gives up if any of its invocations has. */
  void leaveTogether(boolean ordersGlobalMemory) {
    int failed = code.beginIf(votes.vote(code, ordersGlobalMemory));
    exits.giveUp();
    code.endIf(failed);
  }
}
