//! Models that are wrong, or that reach for what they must not.

use crate::formats::import_files;
use crate::kit::assert_says;

fn model(inside: &str) -> String {
    format!(
        "<mujoco>\n<worldbody><body name='a'><freejoint/><geom size='1'/>\n{inside}</body></worldbody></mujoco>"
    )
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    let cases: [(&str, &[&str]); 12] = [
        ("<geom size='0,5'/>", &["line 3", "size", "decimal comma"]),
        ("<geom sise='1'/>", &["line 3", "did you mean `size`"]),
        ("<geon size='1'/>", &["line 3", "did you mean <geom>"]),
        ("<geom type='capsul' size='1 1'/>", &["did you mean `capsule`"]),
        ("<geom type='box' size='1 1'/>", &["line 3", "has 2 numbers"]),
        ("<geom size='1' class='man'/>", &["did you mean `main`"]),
        ("<geom size='1' mass='-1'/>", &["its mass is -1"]),
        ("<geom size='inf'/>", &["not a finite number"]),
        ("<geom mesh='x'/>", &["no mesh named `x`"]),
        ("<body quat='0 0 0 0'/>", &["is no rotation"]),
        ("<body><joint axis='0 0 0'/></body>", &["axis", "no direction"]),
        ("<body><joint range='9 -9'/></body>", &["must rise"]),
    ];
    for (inside, parts) in cases {
        let error = import_files(&[("a.xml", &model(inside))]).expect_err(inside);
        assert_says(&error, parts);
        assert_says(&error, &["a.xml"]);
    }
    assert_says(import_files(&[("a.xml", "<robot/>")]).unwrap_err(), &["no <link>"]);
    assert_says(import_files(&[("a.xml", "<mujoco/>")]).unwrap_err(), &["nothing to rig"]);
    let included =
        [("a.xml", &*model("<include file='b.xml'/>")), ("b.xml", "<mujoco>\n<geom size='x'/></mujoco>")];
    assert_says(import_files(&included).unwrap_err(), &["b.xml: line 2"]);
}

#[test]
fn includes_and_meshes_are_regular_files_at_relative_paths() {
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("b.xml");
    std::fs::write(&real, "<mujoco/>").unwrap();
    let real = real.to_str().unwrap();
    for name in [real, &format!("file://{real}"), &real.replace('/', "%2F"), "C:\\b.xml", "scheme:b.xml"] {
        let include = model(&format!("<include file='{name}'/>"));
        let mesh = model("<geom mesh='m'/>")
            .replace("<mujoco>", &format!("<mujoco><asset><mesh name='m' file='{name}'/></asset>"));
        for text in [include, mesh] {
            assert_says(import_files(&[("a.xml", &text)]).unwrap_err(), &["not a relative path"]);
        }
    }
    #[cfg(unix)]
    {
        assert!(
            std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success()
        );
        std::fs::write(folder.path().join("a.xml"), model("<include file='pipe'/>")).unwrap();
        let error = throng::rig::Rig::import(folder.path().join("a.xml"), &Default::default()).unwrap_err();
        assert_says(error, &["not a regular file"]);
    }
}

#[test]
fn a_model_past_a_limit_is_refused() {
    let refusal = |inside: &str| import_files(&[("a.xml", &model(inside))]).unwrap_err();
    assert_says(refusal("<include file='a.xml'/>"), &["a second time"]);
    assert_says(refusal(&"<body><joint/><geom size='1'/></body>".repeat(300)), &["bodies that move is 301"]);
    assert_says(refusal(&"<body/>".repeat(5000)), &["number of bodies is 4097"]);
    assert_says(refusal(&("<body>".repeat(400) + &"</body>".repeat(400))), &["nested more than 300"]);
    let chain = (0..300)
        .map(|at| (format!("{at}.xml"), format!("<mujoco><include file='{}.xml'/></mujoco>", at + 1)));
    let chain: Vec<(String, String)> = chain.collect();
    let files: Vec<(&str, &str)> = chain.iter().map(|(name, text)| (&**name, &**text)).collect();
    assert_says(import_files(&files).unwrap_err(), &["limit is 256 includes"]);
}
