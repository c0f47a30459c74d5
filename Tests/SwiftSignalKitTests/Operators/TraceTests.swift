import SwiftSignalKit
import Testing

struct TraceTests {
    @Test func logsEachStepWithTheCallersLineAndNoValues() {
        let (log, feed) = (Log(), Feed<String>())
        let traced = feed.signal |> trace("name", log: { log.add($0) })
        let prefix = "[name] TraceTests.swift:\(#line - 1)"
        traced.start().dispose()
        let watch = Watch(traced)
        feed.send(7)
        feed.fail("secret")
        let steps = ["#1 subscribed", "#1 disposed", "#2 subscribed", "#2 value", "#2 error", "#2 disposed"]
        #expect(log.value == steps.map { "\(prefix) \($0)" })
        #expect(watch.text == "7 error(secret)")
    }

    @Test func valuesAreOptedIntoAndStayOnOneLine() {
        let log = Log()
        let source = Signal<String, String>.single("a\nb\u{1B}[2J") |> then(.fail("why"))
        (source |> trace("x\ry", log: { log.add($0) }, includesValues: true, file: "App/F.swift", line: 3)).start()
        (ints() |> trace("z", log: { log.add($0) }, file: "F.swift", line: 4)).start()
        #expect(log.value[1] == #"[x\ry] F.swift:3 #1 value a\nb\u{1B}[2J"#)
        #expect(log.value[2] == #"[x\ry] F.swift:3 #1 error why"#)
        #expect(log.value[5] == "[z] F.swift:4 #1 completed")
    }
}
