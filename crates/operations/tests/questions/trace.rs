//! `trace`.

use crate::{Project, rows};

const BANK: &[(&str, &str)] = &[
    (
        "web/pay.ts",
        "export async function pay(id: string) {\n  if (id) await fetch(`/api/accounts/${id}/pay`, { method: 'POST' });\n}",
    ),
    (
        "bank/Accounts.java",
        r#"package bank;
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("/api/accounts")
class Accounts {
  private final Payments payments;
  Accounts(Payments payments) { this.payments = payments; }
  @PostMapping("/{id}/pay") void pay(@PathVariable long id) { payments.send(id); }
}"#,
    ),
    (
        "bank/Payments.java",
        "package bank;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.*;
public interface Payments { void send(long id); }
class FakePayments implements Payments { public void send(long id) {} }
@Service class WirePayments implements Payments {
  @Autowired Ledger ledger;
  public void send(long id) {
    for (int i = 0; i < 2; i++) ledger.book(id);
  }
}
@Repository class Ledger { public void book(long id) {} }",
    ),
    (
        "bank/Audit.java",
        r#"package bank;
import org.aspectj.lang.annotation.*;
import org.springframework.stereotype.Component;
@Aspect @Component class Audit {
  @After("execution(* bank.Payments.send(..))") public void close() {}
  @Before("execution(* bank.Payments.send(..))") public void open() {}
}"#,
    ),
];

#[test]
fn a_request_is_traced_through_a_route_an_aspect_and_an_injected_interface() {
    assert_eq!(
        Project::new(BANK).text("trace web/pay.ts#pay"),
        "\
pay  web/pay.ts:1
  Accounts.pay(long)  bank/Accounts.java:7  [request POST /api/accounts/{id}/pay]  if id
    Audit.open()  bank/Audit.java:6  [advice before]
    WirePayments.send(long)  bank/Payments.java:8  [injection Payments.send(long)]
      Ledger.book(long)  bank/Payments.java:12  for (int i = 0; i < 2; i++)
    Audit.close()  bank/Audit.java:5  [advice after]
"
    );
}

#[test]
fn impact_takes_a_route_in_two_words_too() {
    let found = Project::new(BANK).rows("impact POST /api/accounts/7/pay", "name wiring");
    assert_eq!(found, ["pay request"]);
}

#[test]
fn impact_runs_the_same_way_back() {
    let answer = Project::new(BANK).json("impact Ledger.book");
    assert_eq!(rows(&answer["results"], "name wiring"), ["send -", "pay -", "pay request"]);
    assert_eq!(rows(&answer["entries"], "kind name"), ["route POST /api/accounts/{id}/pay"]);
}

#[test]
fn a_diagram_nests_its_guards() {
    assert_eq!(
        Project::new(BANK).text("trace web/pay.ts#pay --format mermaid"),
        "\
sequenceDiagram
  actor caller
  participant p0 as pay.ts
  participant p1 as Accounts
  participant p2 as Audit
  participant p3 as WirePayments
  participant p4 as Ledger
  caller->>p0: pay
  opt if id
  p0->>p1: pay (request POST /api/accounts/#123;id#125;/pay)
  p1->>p2: open (advice before)
  p1->>p3: send (injection Payments.send(long))
  loop for (int i #61; 0#59; i #60; 2#59; i#43;#43;)
  p3->>p4: book
  end
  p1->>p2: close (advice after)
  end
"
    );
}

const FLOW: &[(&str, &str)] = &[(
    "a.ts",
    "import { EventEmitter } from 'events';
const bus = new EventEmitter();
bus.on('done', tidy);
interface Shape { draw(): void }
class Dot implements Shape { draw() { log(); } }
class Line implements Shape { draw() { log(); log(); } }
function log() { stamp(); }
function stamp() {}
function tidy() {}
function run(shape: Shape, all: number[]) {
  try { log(stamp()); } catch (error) { run(shape, []); }
  all.forEach(tidy);
  all.map(() => shape.draw());
  all.filter((it) => it > 1);
  bus.emit('done');
}",
)];

#[test]
fn steps_come_in_call_order_with_repeats_folded() {
    assert_eq!(
        Project::new(FLOW).text("trace run"),
        "\
run  a.ts:10
  stamp  a.ts:8
  log  a.ts:7
    stamp  a.ts:8
  run  a.ts:10  [recursion]  catch
  tidy  a.ts:9  [callback of forEach]
  a.ts#run.1  a.ts:13  [callback of map]
    Dot.draw  a.ts:5  [dispatch Shape.draw]
      log  a.ts:7  [see above]
    Line.draw  a.ts:6  [dispatch Shape.draw]
      log  a.ts:7  [2 times, see above]
  tidy  a.ts:9  [event done]
"
    );
}

#[test]
fn a_limit_makes_the_tree_shallower_and_not_shorter() {
    let project = Project::new(FLOW);
    let steps = project.rows("trace run --limit 8", "depth folded");
    assert_eq!(steps, ["0 -", "1 -", "1 depth", "1 recursion", "1 -", "1 depth", "1 -"]);
    let text = project.text("trace run --budget 100");
    assert!(text.len() <= 400 && text.contains("[event done]"), "{text}");
    assert_eq!(rows(&project.json("trace run")["results"], "guards/0/kind")[4], "handler");
}

#[test]
fn a_factory_narrows_dispatch_to_what_it_constructs() {
    let project = Project::new(&[(
        "App.java",
        "import org.springframework.context.annotation.*;
        import org.springframework.stereotype.Service;
        interface Clock { void tick(); }
        class Wall implements Clock { public void tick() {} }
        class Fake implements Clock { public void tick() {} }
        @Configuration class Setup { @Bean Clock clock() { return new Wall(); } }
        @Service class Timer { Clock own; Timer(Clock clock) { own = clock; } void run() { own.tick(); } }",
    )]);
    assert_eq!(project.rows("trace Timer.run", "id via")[1..], ["App.java#Wall.tick() injection"]);
}

#[test]
fn guards_say_what_they_negate_and_where_they_are_cut() {
    let text = "function g() {} function h() {}\nfunction f(a, b) {\n\
                if (a) {} else g();\nif (a) if (b) if (a) if (b) if (a > b) h(); }";
    let traced = Project::new(&[("a.js", text)]).text("trace f");
    assert!(traced.contains("g  a.js:1  else of a\n"), "{traced}");
    assert!(traced.contains("h  a.js:1  … > if b > if a > if b > if a > b\n"), "{traced}");
}

#[test]
fn of_many_overrides_those_in_tests_are_the_first_to_go() {
    let heir = |name| format!("class {name}(Base):\n  def run(self): ...\n");
    let base = "class Base:\n  def run(self): ...\ndef f(it: Base): it.run()\n";
    let own = base.to_owned() + &["A", "B", "C", "D", "E", "F"].map(heir).concat();
    let double = "from shop import Base\n".to_owned() + &heir("Double");
    let traced = Project::new(&[("a_test.py", &double), ("shop.py", &own)]).text("trace f");
    assert!(traced.contains("F.run") && !traced.contains("Double"), "{traced}");
    assert!(traced.contains("or 1 more") && traced.contains("`hierarchy`"), "{traced}");
}
