//! Starting members, and talking to them as a client does.

use std::io::{BufRead, BufReader, Lines};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Output, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mpcith_node::net::{Connection, Endpoint, Runtime};
use mpcith_node::wire::Frame;
use mpcith_node::{Error, Home, LocalCluster};
use serde_json::Value;

pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn command(directory: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mpcith-sign"));
    command.current_dir(directory).arg("threshold").args(line.split(' '));
    command
}

/// Standard output after a success, and standard error after exit status 2.
pub fn outcome(output: Output) -> Result<String, String> {
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    match output.status.code() {
        Some(0) => Ok(out),
        Some(2) => Err(error),
        other => panic!("exit status {other:?}: {error}"),
    }
}

#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(result: Result<T, impl ToString>, cause: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

/// Replaces a directory of files by a copy of another.
pub fn copy(from: &Path, to: &Path) {
    let _ = std::fs::remove_dir_all(to);
    std::fs::create_dir(to).unwrap();
    for file in from.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
}

/// A member's process. Dropping it is `kill -9`.
pub struct Process {
    child: Child,
    log: Lines<BufReader<ChildStderr>>,
}

impl Process {
    /// The next entry of the log with this message.
    pub fn wait_for(&mut self, message: &str) -> Value {
        let parse = |line: String| serde_json::from_str::<Value>(&line).expect(&line);
        let mut entries = self.log.by_ref().map(|line| parse(line.unwrap()));
        entries.find(|entry| entry["message"] == message).expect(message)
    }

    pub fn spawn(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self { log: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    /// From now on, every write to a file fails.
    #[cfg(target_os = "linux")]
    pub fn fill_disk(&self) {
        use rustix::process::{Pid, Resource, Rlimit, prlimit};
        let nothing = Rlimit { current: Some(0), maximum: Some(0) };
        prlimit(Some(Pid::from_child(&self.child)), Resource::Fsize, nothing).unwrap();
    }

    #[cfg(unix)]
    pub fn hang_up(&self) {
        use rustix::process::{Pid, Signal, kill_process};
        kill_process(Pid::from_child(&self.child), Signal::HUP).unwrap();
    }

    /// Waits for the end, and returns the rest of the log.
    pub fn finish(self) -> Result<String, String> {
        self.finish_unless("panicked")
    }

    /// [`Self::finish`], but fails at once if the log has that text.
    pub fn finish_unless(mut self, text: &str) -> Result<String, String> {
        let lines = self.log.by_ref().map(|line| line.unwrap() + "\n");
        let log: String = lines.inspect(|line| assert!(!line.contains(text), "{line}")).collect();
        let _stdin = self.child.stdin.take();
        let status = self.child.wait().unwrap();
        outcome(Output { status, stdout: log.clone().into(), stderr: log.into() })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Cluster {
    pub local: LocalCluster,
    pub members: usize,
    pub runtime: Runtime,
}

impl Cluster {
    /// `window` is the number of epochs, and perhaps more lines of the definition.
    pub fn new(members: usize, scheme: &str, window: &str, settings: &str) -> Self {
        let definition = format!("scheme = '{scheme}'\nfirst_epoch = 0\nepochs = {window}");
        let local = LocalCluster::new(members, &definition, settings).unwrap();
        Self { local, members, runtime: Runtime::new().unwrap() }
    }

    /// Four members with a dealer's `lean-prod` key.
    pub fn dealt(window: &str, settings: &str) -> Self {
        Self::dealt_to(4, "lean-prod", window, settings)
    }

    pub fn dealt_to(members: usize, scheme: &str, window: &str, settings: &str) -> Self {
        let cluster = Self::new(members, scheme, window, settings);
        cluster.run("deal cluster.toml --out dealt").unwrap();
        (1..=members)
            .for_each(|m| drop(cluster.run(&format!("import --dir node{m} dealt")).unwrap()));
        cluster
    }

    pub fn run(&self, line: &str) -> Result<String, String> {
        outcome(command(&self.local.path(""), line).output().unwrap())
    }

    pub fn start(&self, member: usize, line: &str) -> Process {
        self.spawn(&format!("{line} --dir node{member} --follow-parent"))
    }

    pub fn spawn(&self, line: &str) -> Process {
        Process::spawn(command(&self.local.path(""), &format!("{line} --log-json")))
    }

    pub fn start_all(&self, line: &str) -> Vec<Process> {
        (1..=self.members).map(|member| self.start(member, line)).collect()
    }

    /// Runs a ceremony that must succeed.
    pub fn ceremony(&self, line: &str) {
        self.start_all(line).into_iter().for_each(|process| drop(process.finish().unwrap()));
    }

    pub fn serve(&self, member: usize) -> Process {
        let mut process = self.start(member, "serve");
        process.wait_for("ready");
        process
    }

    pub fn serve_all(&self) -> Vec<Process> {
        (1..=self.members).map(|member| self.serve(member)).collect()
    }

    /// Signs 32 equal bytes. A signature has been verified under the first member's `public.key`.
    pub fn sign(&self, epoch: u32, byte: u8) -> Result<Vec<u8>, String> {
        std::fs::write(self.local.path(&format!("{byte}.msg")), [byte; 32]).unwrap();
        let files = format!("--epoch {epoch} --msg {byte}.msg --sig {byte}.sig");
        let json = self.run(&format!("sign --dir client --timeout 120 --json {files}"))?;
        let scheme = serde_json::from_str::<Value>(&json).unwrap()["scheme"].take();
        let scheme = scheme.as_str().unwrap();
        self.run(&format!("verify --scheme {scheme} --pk node1/public.key {files}")).unwrap();
        Ok(std::fs::read(self.local.path(&format!("{byte}.sig"))).unwrap())
    }

    /// The network's end of the identity in that directory. It accepts calls from the client.
    pub fn endpoint(&self, directory: &str) -> Arc<Endpoint> {
        let [home, client] =
            [directory, "client"].map(|x| Home::open(&self.local.path(x)).unwrap());
        let clients = [client.identity.public_key()];
        Endpoint::new(&home.identity, &home.cluster().unwrap(), clients, Arc::default(), PATIENCE)
    }

    pub fn call(&self, member: usize) -> Connection {
        self.runtime.block_on(self.endpoint("client").call(member, None)).unwrap()
    }

    /// One request to one member.
    pub fn ask(&self, member: usize, request: &Frame) -> Result<Frame, Error> {
        let mut connection = self.call(member);
        self.runtime.block_on(connection.ask(request))
    }

    /// Takes the next call, as that member.
    pub fn answer(&self, member: usize, listener: &std::net::TcpListener) -> Connection {
        let (endpoint, (socket, _)) =
            (self.endpoint(&format!("node{member}")), listener.accept().unwrap());
        socket.set_nonblocking(true).unwrap();
        self.runtime
            .block_on(async { endpoint.answer(socket.try_into().unwrap()).await })
            .unwrap()
            .2
    }

    /// Runs `work` while the client in that directory reaches a member only through the test, which
    /// has that member's identity and may alter each answer.
    pub fn behind_proxy<T>(
        &self,
        (member, client): (usize, &str),
        alter: fn(&Frame, &mut Frame),
        work: impl FnOnce() -> T,
    ) -> T {
        let (onward, path) = (self.endpoint(client), |name: &str| self.local.path(name));
        let [home, caller] =
            [&format!("node{member}"), client].map(|x| Home::open(&path(x)).unwrap());
        let (definition, callers) = (home.cluster().unwrap(), [caller.identity.public_key()]);
        let endpoint =
            Endpoint::new(&home.identity, &definition, callers, Arc::default(), PATIENCE);
        let front = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let (real, address) = (self.address(member), front.local_addr().unwrap());
        self.edit(&format!("{client}/cluster.toml"), |x| x.replace(&real, &address.to_string()));

        let (runtime, is_done) = (&self.runtime, AtomicBool::new(false));
        let pass_on = |socket: std::net::TcpStream| {
            let (endpoint, onward) = (endpoint.clone(), onward.clone());
            socket.set_nonblocking(true).unwrap();
            runtime.spawn(async move {
                let (_, _, mut caller) = endpoint.answer(socket.try_into().unwrap()).await?;
                let mut real = onward.call(member, None).await?;
                while let Ok(request) = caller.receive().await {
                    let mut answer = real.ask(&request).await.unwrap_or_else(Frame::refusal);
                    alter(&request, &mut answer);
                    caller.send(&answer).await?;
                }
                Ok::<_, Error>(())
            });
        };
        std::thread::scope(|scope| {
            let calls =
                || front.incoming().flatten().take_while(|_| !is_done.load(Ordering::SeqCst));
            scope.spawn(move || calls().for_each(pass_on));
            let output = catch_unwind(AssertUnwindSafe(work));
            is_done.store(true, Ordering::SeqCst);
            drop(std::net::TcpStream::connect(address));
            output.unwrap_or_else(|panic| resume_unwind(panic))
        })
    }

    pub fn address(&self, member: usize) -> String {
        let cluster = Home::open(&self.local.client()).unwrap().cluster().unwrap();
        cluster.members[member - 1].address.to_string()
    }

    /// Whether `status` exits with 0, and what it prints.
    pub fn status(&self) -> (bool, Value) {
        let mut status = command(&self.local.path(""), "status --dir client --timeout 120 --json");
        let output = status.output().unwrap();
        (output.status.success(), serde_json::from_slice(&output.stdout).unwrap())
    }

    pub fn edit(&self, file: &str, edit: impl FnOnce(String) -> String) {
        let path = self.local.path(file);
        std::fs::write(&path, edit(std::fs::read_to_string(&path).unwrap())).unwrap();
    }
}
