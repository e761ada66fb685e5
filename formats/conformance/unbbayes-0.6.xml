<XMLBIF version="0.6" xmlns="urn:example">
<header><name>garden</name></header>
<network>
<variables>
  <variable name="A" type="DiscreteProbabilistic" xPos="40" yPos="30"><state name="a0"/><state name="a1"/></variable>
  <variable name="B" type="DiscreteProbabilistic"><state name="b0"/><state name="b1"/><state name="b2"/></variable>
  <variable name="C" type="DiscreteProbabilistic"><state name="c0"/><state name="c1"/></variable>
</variables>
</network>
<conditionalDistributionSet>
  <conditionalDistribution>
    <owner name="A"/><parents></parents>
    <CPT>
      <dependentParentIndex index="0">0.3</dependentParentIndex>
      <dependentParentIndex index="1">0.7</dependentParentIndex>
    </CPT>
  </conditionalDistribution>
  <conditionalDistribution>
    <owner name="B"/><parents></parents>
    <CPT>
      <dependentParentIndex index="0">0.2</dependentParentIndex>
      <dependentParentIndex index="1">0.5</dependentParentIndex>
      <dependentParentIndex index="2">0.3</dependentParentIndex>
    </CPT>
  </conditionalDistribution>
  <conditionalDistribution>
    <owner name="C"/><parents><parent name="B" index="1"/><parent name="A" index="0"/></parents>
    <CPT>
      <dependentParentIndex index="0">0.125</dependentParentIndex>
      <dependentParentIndex index="1">0.875</dependentParentIndex>
      <dependentParentIndex index="2">0.5</dependentParentIndex>
      <dependentParentIndex index="3">0.5</dependentParentIndex>
      <dependentParentIndex index="4">0.25</dependentParentIndex>
      <dependentParentIndex index="5">0.75</dependentParentIndex>
      <dependentParentIndex index="6">0.625</dependentParentIndex>
      <dependentParentIndex index="7">0.375</dependentParentIndex>
      <dependentParentIndex index="8">0.375</dependentParentIndex>
      <dependentParentIndex index="9">0.625</dependentParentIndex>
      <dependentParentIndex index="10">0.75</dependentParentIndex>
      <dependentParentIndex index="11">0.25</dependentParentIndex>
    </CPT>
  </conditionalDistribution>
</conditionalDistributionSet>
</XMLBIF>
