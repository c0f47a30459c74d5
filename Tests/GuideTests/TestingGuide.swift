import SignalKitTesting
import SwiftSignalKit
import Testing

@MainActor @Test func usernameIsCheckedOnceAfterAPause() {
    let clock = VirtualClock(tick: 0.1)
    let server = clock.cold("--(n|)", values: ["n": false])
    clock.takeOverSharedQueues {
        let screen = UsernameScreen(isTaken: { _ in server.signal })
        screen.type("fresh")
        clock.advance(by: 0.2)
        screen.type("fresh_name")
        clock.advance(by: 0.4)
        #expect(screen.status == .checking)
        clock.advance(by: 0.1)
        #expect(screen.status == .available)
    }
    clock.expectSubscriptions(to: server, ["-----^-!"])
}

enum Permission { case undetermined, granted, denied }

func canShowMap(_ permission: Signal<Permission, NoError>, ask: Signal<Permission, NoError>) -> Signal<Bool, NoError> {
    permission |> mapToSignal { $0 == .undetermined ? ask : .single($0) } |> map { $0 == .granted }
        |> distinctUntilChanged
}

@Test func locationIsRequestedOnlyWhenUndetermined() {
    let clock = VirtualClock()
    let legend: [Character: Permission] = ["u": .undetermined, "g": .granted, "d": .denied]
    let system = clock.hot("u----d-g", values: legend)
    let prompt = clock.cold("--(d|)", values: legend)

    clock.expect(canShowMap(system.signal, ask: prompt.signal), "--n----y", values: ["y": true, "n": false])
    clock.expectSubscriptions(to: prompt, ["^-!"])
}

@Test func cachedValueComesFirstAndOnlyChangesRedraw() {
    let clock = VirtualClock()
    let profile = Promise<String>()
    let redraws = clock.record(profile.get() |> distinctUntilChanged)

    profile.set(.single("a") |> then(clock.cold("--(a|)").signal))
    clock.advance(by: 5)
    profile.set(.single("a") |> then(clock.cold("--(b|)").signal))
    clock.runUntilIdle()

    #expect(redraws.events == [.next("a", at: 0), .next("b", at: 7)])
}

@MainActor @Test func screenIsFreedAndCancelsItsRequest() {
    let clock = VirtualClock()
    expectNoLeaks { check in
        let request = check.trackSubscriptions(to: Signal<Bool, NoError>.never())
        clock.takeOverSharedQueues {
            let screen = check.track(UsernameScreen(isTaken: { _ in request }))
            screen.type("fresh_name")
            withExtendedLifetime(screen) { clock.advance(by: 1) }
        }
    }
}
