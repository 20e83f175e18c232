export const GREETING = "vise relay 1";

/**
 * Forking Node costs several times what a small probe does, so a small process forks instead. It is Perl because
 * no shell can tell `exit 137` from SIGKILL, and because Perl comes with macOS and with most builds of git.
 *
 * A request is a length, then NUL-separated fields: folder, stdin, command, and the environment's names and values.
 * The relay first prints its greeting. An answer is a series of frames, each a letter, a length and a body:
 * `g` the process group, `1` and `2` output, `x` the wait status, `d` both pipes drained.
 */
export const RELAY_SCRIPT = String.raw`
$0 = "vise relay";
$| = 1;
my ($group, $frames);

sub WNOHANG () { 1 }
sub frame { $frames .= pack "a N/a*", @_ }
sub flush { print $frames; $frames = "" }
sub give_up { kill -9, $group if $group; exit }
$SIG{PIPE} = \&give_up;
# Only to wake select when the shell exits.
$SIG{CHLD} = sub {};

sub reap {
  return if !$group or waitpid($group, WNOHANG) <= 0;
  frame "x", $?;
  kill -9, $group;
  $group = 0;
}

print "${GREETING}";
while (read(STDIN, my $length, 4) == 4) {
  read STDIN, my $request, unpack "N", $length;
  my ($folder, $stdin, $command, @variables) = split /\0/, $request, -1;
  %ENV = @variables;
  pipe my $out, my $out_end or die "cannot make a pipe: $!\n";
  pipe my $err, my $err_end or die "cannot make a pipe: $!\n";

  $group = fork() // die "cannot fork: $!\n";
  if (!$group) {
    setpgrp 0, 0;
    open STDOUT, ">&", $out_end and open STDERR, ">&", $err_end and open STDIN, "<", $stdin and chdir $folder
      and exec { "/bin/sh" } "sh", "-c", $command;
    print STDERR "cannot start the shell: $!\n";
    exit 127;
  }
  # Most commands end within this nap, and each page touched before the child's exec would have to be copied.
  select undef, undef, undef, 0.002;
  setpgrp $group, $group;
  close $out_end;
  close $err_end;
  frame "g", $group;

  my %open = (1 => $out, 2 => $err);
  my $pause = 0.005;
  for (my $turn = 1; %open; $turn++) {
    my $ready = "";
    vec($ready, fileno $_, 1) = 1 for \*STDIN, values %open;
    my $count = select $ready, undef, undef, $pause;
    # The only thing that can arrive during a run is the end of vise.
    give_up if $count > 0 and vec $ready, 0, 1;
    for my $stream ($count > 0 ? keys %open : ()) {
      next unless vec $ready, fileno $open{$stream}, 1;
      if (sysread $open{$stream}, my $bytes, 65536) { frame $stream, $bytes } else { delete $open{$stream} }
    }
    reap;
    # A quick command is answered in one write.
    flush if $count <= 0 or $turn > 3 and %open;
    $pause = 0.02 if $count <= 0;
  }

  # The pipes close a moment before the shell can be reaped, or much earlier if it closed them itself.
  for (my $pause = 0.0005; $group; $pause = $pause < 0.01 ? $pause * 2 : $pause) {
    vec(my $ready = "", 0, 1) = 1;
    give_up if select($ready, undef, undef, $pause) > 0;
    reap;
    flush if $group and $pause > 0.002;
  }
  frame "d", "";
  flush;
}
`;
