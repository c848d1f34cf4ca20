//! The real windows, on an X server of their own. Needs `Xvfb` and `xdotool`.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::cli::harness::{Folder, Outcome};
use crate::kit::assert_has;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(180);
const SCREEN: [usize; 2] = [1500, 950];

/// Ends its process if a test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Window<'a> {
    program: Running,
    id: String,
    display: String,
    folder: &'a Folder,
    _server: Running,
}

impl<'a> Window<'a> {
    fn open(folder: &'a Folder, words: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        server.arg(format!("{}x{}x24", SCREEN[0], SCREEN[1])).arg("-fbdir").arg(folder.path(""));
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is needed"));
        let number =
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().expect("Xvfb did not start");
        let display = format!(":{}", number.unwrap());
        let mut command = folder.command(words);
        command
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_STATE_HOME", folder.path("state"));
        // With no session bus the file dialog falls back on `zenity`, for which a test may supply a stub.
        let search_path = format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap());
        let no_bus = format!("unix:path={}", folder.path("no-bus").display());
        command.env("PATH", search_path).env("DBUS_SESSION_BUS_ADDRESS", no_bus);
        let program =
            Running(command.env("WINIT_X11_SCALE_FACTOR", "1").stdout(Stdio::piped()).spawn().unwrap());
        let mut window = Self { program, id: String::new(), display, folder, _server: server };
        window.id = window.wait_for("a window", |window| {
            window.xdotool("search --onlyvisible --name throng.(view|edit)").lines().next().map(str::to_owned)
        });
        window.xdotool(&format!("windowfocus --sync {}", window.id));
        window
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).output();
        String::from_utf8(output.expect("xdotool is needed").stdout).unwrap()
    }

    fn wait_for<T>(&mut self, what: &str, look: impl Fn(&mut Self) -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            let has_ended = self.program.0.try_wait().unwrap().is_some();
            if let Some(found) = look(self) {
                return found;
            }
            assert!(!has_ended && started.elapsed() < PATIENCE, "there was never {what}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn wait_for_title(&mut self, words: &str) {
        self.wait_for(words, |it| {
            it.xdotool(&format!("getwindowname {}", it.id)).contains(words).then_some(())
        });
    }

    /// The server keeps its screen in a file, whose last bytes are the pixels.
    fn wait_for_pixel(&mut self, [x, y]: [usize; 2], is_wanted: fn(u8) -> bool) {
        self.wait_for(&format!("the right shade at {x}, {y}"), |window| {
            let screen = window.folder.read("Xvfb_screen0");
            is_wanted(screen[screen.len() - 4 * SCREEN[0] * (SCREEN[1] - y) + 4 * x + 1]).then_some(())
        });
    }

    fn close(mut self) -> String {
        self.xdotool("key ctrl+q");
        assert!(self.wait_for("an end", |window| window.program.0.try_wait().unwrap()).success());
        let mut printed = String::new();
        self.program.0.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        printed
    }
}

fn is_scene(green: u8) -> bool {
    green > 100
}

fn is_panel(green: u8) -> bool {
    (10..70).contains(&green)
}

#[test]
fn the_viewer_opens_steps_fires_resizes_and_closes() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "view builtin:reference --count 2 --paused");
    window.wait_for_title("paused at step 0");
    window.wait_for_pixel([790, 60], is_scene);
    window.xdotool("mousemove 400 400 key period");
    window.wait_for_title("paused at step 1");
    window.xdotool(&format!("key f windowsize {} 800 600", window.id));
    window.wait_for_pixel([790, 60], is_panel);
    window.wait_for_title("reference - throng view");
    window.xdotool("key period");
    window.wait_for_title("paused at step");
    assert_has(&window.close(), "with 3 ragdolls, props and spheres");
}

#[test]
fn the_editor_opens_edits_saves_and_closes() {
    let folder = Folder::new();
    let zenity = folder.path("zenity");
    std::fs::write(&zenity, format!("#!/bin/sh\necho '{}'\n", folder.path("mannequin.rdl").display()))
        .unwrap();
    std::fs::set_permissions(zenity, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut window = Window::open(&folder, "edit builtin:mannequin");
    window.wait_for_pixel([420, 120], is_scene);
    window.xdotool("mousemove 420 120 key ctrl+a key Delete");
    window.wait_for_title("builtin:mannequin *");
    window.xdotool("key ctrl+z");
    window.wait_for_title("builtin:mannequin -");
    window.xdotool("key ctrl+s");
    window.wait_for("a file", |_| folder.path("mannequin.rlx").exists().then_some(()));
    window.wait_for_title("mannequin.rdl -");
    window.close();
    assert!(folder.json("run mannequin.rdl --count 1 --seconds 0")["bodies"].as_u64().unwrap() > 10);
}

#[test]
fn with_no_display_each_says_so_and_what_to_use() {
    let folder = Folder::new();
    for words in ["view", "edit builtin:mannequin"] {
        let mut command = folder.command(words);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        let outcome = Outcome::of(&mut command).with_status(2);
        assert_has(&outcome.stderr, "there is no display");
        assert_has(&outcome.stderr, "`throng run`");
        folder.assert_refused(words, "--json");
    }
}
