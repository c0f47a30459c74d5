import Foundation
import SignalKitInspector
import SwiftSignalKit
import XCTest

/// The inspector belongs to the whole process, so its tests use XCTest, which runs them one at a time.
class InspectorTestCase: XCTestCase {
    let folder = FileManager.default.temporaryDirectory.appendingPathComponent("inspector-\(UUID())")

    override func setUpWithError() throws {
        try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
        enable { _ in }
    }

    override func tearDownWithError() throws {
        Inspector.disable()
        try FileManager.default.removeItem(at: folder)
    }

    func enable(_ change: (inout Inspector.Options) -> Void) {
        var options = Inspector.Options()
        // Tests run on the main thread, where a busy machine would add warnings of its own.
        options.slowCallbackTime = .infinity
        change(&options)
        Inspector.enable(options)
    }

    /// The stage called `name` in the newest live subscription.
    func stage(_ name: String) throws -> Inspector.Stage {
        try XCTUnwrap(Inspector.snapshot().subscriptions.last?.stages.first { $0.name == name }, Inspector.summary())
    }

    func warnings(_ kind: Inspector.Warning.Kind) -> [Inspector.Warning] {
        Inspector.snapshot().warnings.filter { $0.kind == kind }
    }
}

/// The site of the line `offset` lines from the caller's.
func site(_ offset: Int = 0, file: String = #fileID, line: Int = #line) -> String {
    "\(file.split(separator: "/").last!):\(line + offset)"
}

extension Inspector.Stage {
    /// The tree in one line, such as `start(map(single))`.
    var shape: String {
        name + (inputs.isEmpty ? "" : "(\(inputs.map(\.shape).joined(separator: ", ")))")
    }
}
